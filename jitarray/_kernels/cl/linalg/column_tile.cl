{# A GPU's work-group takes a few neighbouring columns, and each of its items every LANES-th row. #}
{% include "linalg/solver_packs.cl" %}

#define PANEL {{ panel }}
#define ACROSS {{ [group, panel] | min }}
#define LANES (GROUP / ACROSS)
#define EACH_OWN(r, rows) _Pragma("unroll") for (int r = 0; r < (rows) / LANES; r++)
#define ROW(r) ((r) * LANES + (int)get_local_id(0) / ACROSS)
