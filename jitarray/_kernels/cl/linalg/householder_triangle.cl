{# The upper triangular T for which a product of reflectors is I - V T V^H, from V^H V.
   A work-group computes one row, whose later elements gather their sums in place. #}
{% include "number.cl" %}
{% include "group.cl" %}

kernel void householder_triangle(
    global const Number *gram, const long gram_offset, global const Number *taus,
    const long t_offset, const long t_next, const long t_step, global Number *triangle,
    const int count)
{
    const long matrix = get_group_id(0) / count;
    const int row = get_group_id(0) % count;
    gram += gram_offset + matrix * count * count;
    taus += t_offset + matrix * t_next;
    global Number *sums = triangle + (matrix * count + row) * count;
{% if group >= 128 %}
    // An item keeps its own sum, and fetches the next few products while it uses the last.
#define AHEAD 8
#define EACH_AHEAD(c) _Pragma("unroll") for (int c = 0; c < AHEAD; c++)
#define PRODUCT(k) gram[min(k, count - 1) * count + j]
    local Number weights[GROUP];
    const int id = get_local_id(0), j = min(id, count - 1);
    const Number tau = taus[j * t_step];
    Number sum = number(id == row, 0), now[AHEAD], next[AHEAD];
    EACH_AHEAD(c)
        next[c] = PRODUCT(row + c);
    for (int k = row; k < count; k += AHEAD) {
        EACH_AHEAD(c) {
            now[c] = next[c];
            next[c] = PRODUCT(k + AHEAD + c);
        }
        EACH_AHEAD(c) {
            if (id == k + c)
                weights[id] = times(sum, tau);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id > k + c)
                sum = times_plus(-weights[k + c], now[c], sum);
        }
    }
    if (id < count)
        sums[id] = id < row ? (Number)0 : times(sum, tau);
{% else %}
    EACH(j, 0, count)
        sums[j] = number(j == row ? 1 : 0, 0);
    SYNC();
    for (int k = row; k < count; k++) {
        const Number weight = -times(sums[k], taus[k * t_step]);
        EACH(j, k + 1, count)
            sums[j] = times_plus(weight, gram[k * count + j], sums[j]);
        SYNC();
    }
    EACH(j, row, count)
        sums[j] = times(sums[j], taus[j * t_step]);
{% endif %}
}
