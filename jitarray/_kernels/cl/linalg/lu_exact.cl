{# After a factorisation by panels, fails each matrix that has a doubtful pivot and is singular.
   A work-group takes a matrix. `u` is the triangular factor, and may lie in `scratch`.
   A Hermitian matrix has Cholesky's factor; any other has LU's, in whole packs, and `pivots`. #}
{% include "linalg/solver_teams.cl" %}
{% with space = "global" %}{% include "linalg/lu_residues.cl" %}{% endwith %}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void lu_exact(
    global const Number *a, const long a_offset, const long a_batch, const long a_row, const long a_column,
    global const Number *u, const long u_offset, const long u_batch, const long u_row, const long u_column,
    global Number *scratch, const long scratch_batch, global uchar *failed,
{% if not hermitian %}
    global Number *pivots,
{% endif %}
    const int n)
{
    local uint ballots[BALLOTS];
    const long matrix = get_group_id(0);
    a += a_offset + matrix * a_batch;
    u += u_offset + matrix * u_batch;

    bool doubt = false;
{% if hermitian %}
    EACH(j, 1, failed[matrix] ? 0 : n)
        doubt |= squared_modulus(u[j * (u_row + u_column)]) < DOUBTFUL(n) * real_part(a[j * (a_row + a_column)]);
{% else %}
    // Any NaN has reached the last pivot.
    EACH(c, 0, failed[matrix] || isnan(taxicab(u[(n - 1) * (u_row + 1)])) ? 0 : PACKS(n))
        doubt |= has_doubtful_pivot((global const Pack *)u, u_row / WIDTH, n, c);
{% endif %}
    const int order = vote(doubt, 0, ballots).group ? n : 0, fast = min(GROUP, 32);
    global Residues *packs = (global Residues *)(scratch + matrix * scratch_batch);
    const bool singular = is_singular(a, a_row, a_column, {{ hermitian }}, order, packs, fast, GROUP / fast, get_num_groups(0));
    if (singular && get_local_id(0) == 0) {
        failed[matrix] = 1;
{% if not hermitian %}
        pivots[matrix * (n + 1)] = number(0, 0);
{% endif %}
    }
}
