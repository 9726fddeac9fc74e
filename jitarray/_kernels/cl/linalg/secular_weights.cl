{# Gu and Eisenstat's z: the one for which the computed roots are exact. Vectors made from it are
   orthogonal however close the roots are. One entry for each work-item. #}
{% include "number.cl" %}
{% include "linalg/secular.cl" %}

kernel void secular_weights(
    global Real *reals, global int *integers, const int size, const long items)
{
    if (get_global_id(0) >= items)
        return;
    const Merge m = merge_at(reals, integers, get_global_id(0) / size, size);
    const int j = get_global_id(0) % size, last = m.counts[0] - 1;
    if (j > last)
        return;
    const Real pole = m.poles[j];
    Real square = gap(m.poles[m.origins[last]], pole) + m.offsets[last];
    // Each root is paired with the pole just beyond it, so the product only ever shrinks.
    for (int i = 0; i < last; i++) {
        const Real root = gap(m.poles[m.origins[i]], pole) + m.offsets[i];
        square *= root / gap(m.poles[i + (i >= j)], pole);
    }
    m.exact_z[j] = copysign(sqrt(square), m.z[j]);
}
