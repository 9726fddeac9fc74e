{# The first half of a step of a GPU's blocked reduction to tridiagonal or bidiagonal form.

   The matrix is `source`, stored by columns, less the sum over r of own[r] other[r]^H. This
   completes the last of these terms from what steps_products left, and writes column `index`, up to
   date from row `start` on, to `fresh`. A Hermitian reduction takes two terms a step, v w^H and
   w v^H. A group takes ROWS rows, and its items share out the terms. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/group_sums.cl" %}
#define TERMS {{ terms }}
#define HERMITIAN {{ hermitian }}
#define ROWS {{ [group, rows] | min }}
#define SHARES (GROUP / ROWS)

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void steps_column(
    global const Number *source, global Number *own, global Number *other, global Number *scratch,
    global const Number *taus, const int columns, const int length, const long pitch, const int n,
    const int index, const int start, const int term, const int last_slot, const int last_groups,
    const int groups)
{
    local Number products[GROUP], changes[GROUP], sums[2][GROUP + TEAMS];
    const long matrix = get_group_id(0) / groups;
    const int id = get_local_id(0), row = start + get_group_id(0) % groups * ROWS + id % ROWS;
    const int i = min(row, length - 1), complete = term - 1 - HERMITIAN;
    own += matrix * TERMS * pitch;
    other += matrix * TERMS * pitch;
    global const Number *overlaps = scratch + matrix * 3 * (TERMS + pitch), *x = overlaps + TERMS;
    global Number *fresh = scratch + (matrix * 3 + 1) * (TERMS + pitch);

    const Number entry = source[(matrix * columns + index) * length + i];
    const Number tau = term ? taus[matrix * 2 * n + last_slot] : (Number)0, raw = term ? x[i] : (Number)0;
    Number product = 0, change = 0;
#pragma unroll 8
    for (int r = id / ROWS; r < complete; r += SHARES) {
        const Number each = own[r * pitch + i];
        product = times_plus(each, overlaps[r], product);
        change = times_plus(each, conjugate(other[r * pitch + index]), change);
    }
    products[id] = product;
    changes[id] = change;
{% if hermitian %}
    // Every group needs v^H A v and the product's first row, and finds them for itself.
    const Number v = term ? own[complete * pitch + i] : (Number)0;
    Number form = 0, lead = term && !id ? x[start] : (Number)0;
    EACH(k, 0, term ? last_groups : 0)
        form += fresh[TERMS + pitch + k];
    EACH(r, 0, complete) {
        form -= times(conjugate(overlaps[r]), overlaps[r ^ 1]);
        lead -= times(own[r * pitch + start], overlaps[r]);
    }
    sums[0][id] = form;
    sums[1][id] = lead;
    add_up(sums, 2);
{% else %}
    barrier(CLK_LOCAL_MEM_FENCE);
{% endif %}
    if (id >= ROWS || row >= length)
        return;
#pragma unroll
    for (int k = ROWS; k < GROUP; k += ROWS) {
        product += products[id + k];
        change += changes[id + k];
    }
    Number w = times(tau, raw - product);
{% if hermitian %}
    const Number alpha = total(sums, 0) * (squared_modulus(tau) * (Real)-0.5);
    w = times_plus(alpha, v, w);
    change = times_plus(v, conjugate(times_plus(tau, total(sums, 1), alpha)), change);
    if (term)
        other[complete * pitch + i] = w;
{% endif %}
    if (term)
        own[(term - 1) * pitch + i] = w;
    fresh[i] = entry - change - w;
}
