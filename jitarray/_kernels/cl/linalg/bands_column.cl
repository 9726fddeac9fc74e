{# One step of a blocked reduction to tridiagonal or bidiagonal form, one work-group for a matrix.

   The matrix is `source`, stored by columns, less the sum over r of own[r] other[r]^H. The step
   completes the last of these terms from the products that bands_products left, brings column
   `index` up to date from row `start` on, and makes its reflector the next term. A `closing` step
   only completes the last term. A Hermitian reduction takes two terms a step, v w^H and w v^H. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}
#define TERMS {{ terms }}
#define HERMITIAN {{ hermitian }}

kernel void bands_column(
    global Number *source, global Number *own, global Number *other, global Number *products,
    global Number *taus, global Real *bands, const int columns, const int length, const long pitch,
    const int n, const int index, const int start, const int term, const int slot,
    const int last_slot, const int closing)
{
    local Number scratch[GROUP], overlaps[TERMS], weights[TERMS];
    const long matrix = get_group_id(0);
    global Number *column = source + (matrix * columns + index) * length;
    own += matrix * TERMS * pitch;
    other += matrix * TERMS * pitch;
    products += matrix * (TERMS + pitch);
    taus += matrix * 2 * n;
    bands += matrix * 2 * n;

    const int complete = term - 1 - HERMITIAN, stop = term ? length : 0;
    const Number last_tau = term ? taus[last_slot] : number(0, 0);
    global Number *x = products + TERMS;
    EACH(r, 0, complete) {
        overlaps[r] = -products[r];
        weights[r] = conjugate(other[r * pitch + index]);
    }
    SYNC();
    Number overlap = 0;
    EACH(i, start, stop) {
        Number product = x[i], change = 0;
#pragma unroll 8
        for (int r = 0; r < complete; r++) {
            const Number entry = own[r * pitch + i];
            product = times_plus(entry, overlaps[r], product);
            change = times_plus(entry, weights[r], change);
        }
        product = times(last_tau, product);
{% if hermitian %}
        x[i] = product;
        overlap = times_plus(conjugate(product), own[complete * pitch + i], overlap);
{% else %}
        own[complete * pitch + i] = product;
        change += product;
{% endif %}
        if (!closing)
            column[i] -= change;
    }
    SYNC();
{% if hermitian %}
    const Number alpha = times(last_tau, group_sum(overlap, scratch)) / (Real)-2;
    EACH(i, start, stop) {
        const Number v = own[complete * pitch + i], w = times_plus(alpha, v, x[i]);
        own[(complete + 1) * pitch + i] = other[complete * pitch + i] = w;
        if (!closing)
            column[i] -= times_plus(v, conjugate(x[start] + alpha), w);
    }
    SYNC();
    if (get_local_id(0) == 0)
        bands[index] = real_part(column[index]);
{% endif %}

    const int first = start + HERMITIAN;
    if (closing || first == length)
        return;
    const Number tau = make_reflector(column + first, 1, length - first, scratch);
    EACH(i, first, length) {
        const Number v = i == first ? number(1, 0) : column[i];
        own[term * pitch + i] = v;
{% if hermitian %}
        other[(term + 1) * pitch + i] = v;
{% endif %}
    }
    if (get_local_id(0) == 0) {
        taus[slot] = tau;
        bands[slot] = real_part(column[first]);
    }
}
