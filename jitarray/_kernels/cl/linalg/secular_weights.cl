{# Gu and Eisenstat's z: the one for which the computed roots are exact. Vectors made from it are
   orthogonal however close the roots are. One entry for each work-group. #}
{% include "linalg/secular_team.cl" %}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void secular_weights(
    global Real *reals, global int *integers, const int size)
{
    local Real scratch[GROUP];
    const Merge m = merge_at(reals, integers, get_group_id(0) / size, size);
    const int j = get_group_id(0) % size, last = m.counts[0] - 1;
    if (j > last)
        return;
    const Real pole = m.poles[j];
    // Each root is paired with the pole just beyond it, so the product only ever shrinks.
    Pack product = 1;
    for (int beyond = 0; beyond < 2; beyond++) {
        const int stop = beyond ? last : j;
        EACH_PACK(i, beyond ? j : 0, stop) {
            // The filling makes a factor of 1.
            const Real spare = m.poles[i + beyond];
            const Pack root = GAP(pack_at(m.origins, i, stop, spare), pole) + pack_at(m.offsets, i, stop, 0);
            product *= root / GAP(pack_at(m.poles + beyond, i, stop, spare), pole);
        }
    }
    const Real square = (GAP(m.origins[last], pole) + m.offsets[last]) * team_product(product, scratch);
    if (get_local_id(0) == 0)
        m.exact_z[j] = copysign(sqrt(square), m.z[j]);
}
