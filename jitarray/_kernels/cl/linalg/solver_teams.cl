{# Divides a work-group into teams. Each works on one task in its own part of local memory, and
   all keep step, since barriers hold the whole group. A team's items form a grid of `fast` by
   `slow`, in which neighbours differ along `fast`. Kernels take `fast`, `slow` and `tasks`. #}
{% include "linalg/solver_packs.cl" %}

#define CAPACITY {{ capacity // width }}
{% if group > 1 %}
#define JOIN_TEAM() \
    const int team = get_local_id(0) / (fast * slow), member = get_local_id(0) % (fast * slow); \
    const int fast_place = member % fast, slow_place = member / fast; \
    const long wanted = (long)get_group_id(0) * (GROUP / (fast * slow)) + team; \
    const long task = min(wanted, tasks - 1); \
    const bool spare = wanted >= tasks
#define EACH_FAST(i, start, stop) for (int i = (start) + fast_place; i < (stop); i += fast)
#define EACH_SLOW(i, start, stop) for (int i = (start) + slow_place; i < (stop); i += slow)
#define EACH_MEMBER(i, start, stop) for (int i = (start) + member; i < (stop); i += fast * slow)
{% else %}
#define JOIN_TEAM() \
    const int team = 0, member = 0; \
    const long task = get_group_id(0); \
    const bool spare = false
#define EACH_FAST EACH_MEMBER
#define EACH_SLOW EACH_MEMBER
#define EACH_MEMBER(i, start, stop) for (int i = (start); i < (stop); i++)
{% endif %}

// The team's matrix: `packs`, with rows `pitch` packs apart.
#define PACK(i, c) packs[(i) * pitch + (c)]
#define AT(i, j) ((local Number *)(packs + (i) * pitch))[j]
