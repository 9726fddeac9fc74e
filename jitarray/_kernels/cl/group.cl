{# Work that the GROUP items of a work-group share. GROUP is a power of two, and 1 in the CPU
   family, where every loop below vanishes. Include number.cl first. #}
#define GROUP {{ group }}
#define EACH(i, start, stop) for (int i = (start) + (int)get_local_id(0); i < (stop); i += GROUP)
{# One item needs no barrier, and PoCL takes minutes to build one that sits in nested branches. #}
#define SYNC() {{ "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)" if group > 1 else "(void)0" }}

{# Each gives every item the same result. All items must call it; `scratch` has GROUP places.
   Unless they are inlined, PoCL lets work-groups share it. #}
{% for name, type, merged in [("group_sum", "Number", "a + b"), ("group_max", "Real", "a > b || isnan(a) ? a : b")] %}
static __attribute__((always_inline)) {{ type }} {{ name }}({{ type }} value, local Number *scratch)
{
{% if group > 1 %}
    const int id = get_local_id(0);
    local {{ type }} *values = (local {{ type }} *)scratch;
    values[id] = value;
    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < gap) {
            const {{ type }} a = values[id], b = values[id + gap];
            values[id] = {{ merged }};
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    value = values[0];
    barrier(CLK_LOCAL_MEM_FENCE);
{% endif %}
    return value;
}

{% endfor %}
