{# Makes `rows` rows of U in A = U^H U, from the upper triangle of an A of order n on which the rows
   before them have had their effect. `a` and `u` start at the diagonal. A team takes the square on
   the diagonal and one chunk of the columns beside it. Factoring the square again in each team
   saves a launch. What lies below the diagonal in local memory is junk, and packs may run over it. #}
{% include "linalg/solver_teams.cl" %}
{% with space = "local" %}{% include "linalg/lu_residues.cl" %}{% endwith %}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void cholesky_rows(
    global const Number *a, const long a_offset, const long a_batch, const long a_row, const long a_column,
    global Number *u, const long u_offset, const long u_batch, const long u_row, const long u_column,
    global uchar *failed, const int is_first, const int n, const int rows, const int chunk, const int chunks,
    const int pitch, const int fast, const int slow, const long tasks)
{
    local Pack memory[CAPACITY];
    local uint ballots[BALLOTS];
    JOIN_TEAM();
    local Pack *packs = memory + team * rows * pitch;
    const long matrix = task / chunks;
    const int skipped = task % chunks * chunk, columns = min(rows + chunk, n - skipped);
    const int end = PACKS(columns);
    a += a_offset + matrix * a_batch;
    u += u_offset + matrix * u_batch;

{% if width > 1 %}
    for (int i = 0; i < rows; i++)
        PACK(i, i / WIDTH) = PACK(i, end - 1) = (Pack)0;
{% endif %}
    EACH_SLOW(j, 0, columns) {
        const int column = j < rows ? j : j + skipped;
        EACH_FAST(i, 0, min(j + 1, rows))
            AT(i, j) = a[i * a_row + column * a_column];
    }
    SYNC();

    int indefinite = 0;
    bool doubt = false;
    for (int i = 0; i < rows; i++) {
        EACH_MEMBER(c, i / WIDTH, end) {
            Pack sum = PACK(i, c);
            #pragma unroll 4
            for (int k = 0; k < i; k++)
                sum = pack_times_plus(-conjugate(AT(k, i)), PACK(k, c), sum);
            PACK(i, c) = sum;
        }
        SYNC();
        const Real square = real_part(AT(i, i)), root = sqrt(square);
        indefinite |= !(square > 0);
        EACH_MEMBER(c, (i + 1) / WIDTH, end)
            PACK(i, c) /= root;
        SYNC();
        if (member == 0)
            AT(i, i) = number(root, 0);
    }
    SYNC();
    // A matrix that takes several launches is left to lu_exact.cl.
    EACH_MEMBER(i, 1, is_first && rows == n && !indefinite ? n : 0)
        doubt |= squared_modulus(AT(i, i)) < DOUBTFUL(n) * real_part(a[i * (a_row + a_column)]);

    EACH_SLOW(j, skipped ? rows : 0, spare ? 0 : columns) {
        const int column = j < rows ? j : j + skipped;
        EACH_FAST(i, 0, rows)
            u[i * u_row + column * u_column] = i <= j ? AT(i, j) : number(0, 0);
    }
    // The zeros below the square mirror the columns beside it.
    EACH_SLOW(i, 0, spare ? 0 : rows)
        EACH_FAST(j, rows, columns)
            u[(j + skipped) * u_row + i * u_column] = number(0, 0);

    const Votes doubts = vote(doubt, team, ballots);
    const bool proved = is_singular(a, a_row, a_column, true, doubts.group ? n : 0, (local Residues *)packs, fast, slow, tasks);
    indefinite |= doubts.team && proved;
    if (member == 0 && !spare && !skipped && (indefinite || is_first))
        failed[matrix] = indefinite;
}
