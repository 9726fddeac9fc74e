{# A work-group takes one slot of a merge, and its items share out the loops over poles. On a CPU,
   its one item takes a Pack of them at a time. #}
{% include "linalg/solver_packs.cl" %}
{% include "linalg/secular.cl" %}

#define EACH_PACK(j, start, stop) for (int j = (start) + (int)get_local_id(0) * WIDTH; j < (stop); j += GROUP * WIDTH)
// p[j] - p[k], for poles a and b.
#define GAP(a, b) {{ "(((a) - (b)) * ((a) + (b)))" if singular else "((a) - (b))" }}

// The numbers from j on. Lanes from `stop` on get the filling.
static Pack pack_at(global const Real *numbers, int j, int stop, Real filling)
{
    Lanes lanes = {(Pack)filling};
    if (j + WIDTH <= stop || WIDTH == 1)
        return load_pack(numbers + j, 1, WIDTH);
    for (int k = 0; k < stop - j; k++)
        lanes.numbers[k] = numbers[j + k];
    return lanes.pack;
}

{% for name, operator in [("team_sum", "+"), ("team_product", "*")] %}
static __attribute__((always_inline)) Real {{ name }}(Pack pack, local Real *scratch)
{
    const Lanes lanes = {pack};
    Real result = {% for k in range(width) %}{{ " %s " % operator if k }}lanes.numbers[{{ k }}]{% endfor %};
{% if group > 1 %}
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[get_local_id(0)] = result;
    barrier(CLK_LOCAL_MEM_FENCE);
    result = {% for k in range(group) %}{{ " %s " % operator if k }}{{ "(" if k % 4 == 0 }}scratch[{{ k }}]{{ ")" if k % 4 == 3 or loop.last }}{% endfor %};
{% endif %}
    return result;
}

{% endfor %}
