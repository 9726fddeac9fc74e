{# The stages of a step of conjugate gradients. `sums` has rows of parts, which the arguments name.
   Once the residual is under the tolerance, no stage changes a vector. #}
{% include "linalg/krylov_chunks.cl" %}

static __attribute__((always_inline)) Real whole(global const Real *sums, int row, int groups, local Real *scratch)
{
    Real total = 0;
    EACH(k, 0, groups)
        total += sums[row * groups + k];
    return group_sum(total, scratch);
}

{% set real = syntax.scalar_type(dtype) %}
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void conjugate_gradients(
{% if stage == "dot" %}
    global const Real *a, const long a_offset, global const Real *b, const long b_offset, const int target,
{% elif stage == "turn" %}
    global Real *p, global const Real *z, const long z_offset, const int rho, const int before, const int is_first,
{% elif stage == "advance" %}
    global Real *x, global Real *r, global const Real *p, global const Real *q, const long q_offset,
    const int rho, const int curvature, const int target,
{% else %}
    global uchar *verdict,
{% endif %}
    global Real *sums, const int groups, const int squares, const {{ real }} tolerance, const long n, const long chunk)
{
    local Real scratch[GROUP];
    Pack sum = 0;
{% if stage == "dot" %}
    EACH_PACK
        sum = fma(AT(a + a_offset), AT(b + b_offset), sum);
    const Real part = chunk_sum(sum, scratch);
{% else %}
    const bool is_done = sqrt(whole(sums, squares, groups, scratch)) < tolerance;
{% endif %}
{% if stage == "turn" %}
    const Real top = whole(sums, rho, groups, scratch), beta = top / whole(sums, is_first ? rho : before, groups, scratch);
    if (!is_done)
        EACH_PACK
            store_pack(is_first ? AT(z + z_offset) : pack_times_plus(beta, AT(p), AT(z + z_offset)), p + i, left);
{% elif stage == "advance" %}
    const Real top = whole(sums, rho, groups, scratch), alpha = top / whole(sums, curvature, groups, scratch);
    if (!is_done)
        EACH_PACK {
            const Pack residual = pack_times_plus(-alpha, AT(q + q_offset), AT(r));
            store_pack(pack_times_plus(alpha, AT(p), AT(x)), x + i, left);
            store_pack(residual, r + i, left);
            sum = fma(residual, residual, sum);
        }
    const Real found = chunk_sum(sum, scratch), part = is_done ? sums[squares * groups + get_group_id(0)] : found;
{% elif stage == "judge" %}
    if (get_local_id(0) == 0)
        *verdict = is_done;
{% endif %}
{% if stage in ("dot", "advance") %}
    if (get_local_id(0) == 0)
        sums[target * groups + get_group_id(0)] = part;
{% endif %}
}
