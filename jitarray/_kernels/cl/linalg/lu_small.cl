{# Solves A X = B by Gaussian elimination with row pivoting, a team to a system, with [A | B] in
   local memory. B is eliminated along with A, so L is never kept: what lies below the diagonal is
   junk, and packs may run over it. `pivots` gets U's diagonal, negated where rows were swapped,
   and then the scale of [A | B]. #}
{% include "linalg/solver_teams.cl" %}
{% include "linalg/lu_range.cl" %}
{% with space = "local" %}{% include "linalg/lu_residues.cl" %}{% endwith %}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void lu_small(
    global const Number *a, const long a_offset, const long a_batch, const long a_row, const long a_column,
    global const Number *b, const long b_offset, const long b_batch, const long b_row, const long b_column,
    global Number *x, global Number *pivots, global uchar *failed,
    const int n, const int columns, const int b_is_identity,
    const int pitch, const int fast, const int slow, const long tasks)
{
    local Pack memory[CAPACITY];
    local uint ballots[BALLOTS];
    JOIN_TEAM();
    local Pack *packs = memory + team * n * pitch;
    const int middle = PACKS(n), end = middle + PACKS(columns);
    a += a_offset + task * a_batch;
    b += b_offset + task * b_batch;
    pivots += task * (n + 1);

    Pack high = 0, low = REAL_LARGEST;
    EACH_SLOW(i, 0, n) {
        EACH_FAST(c, 0, middle) {
            PACK(i, c) = load_pack(a + i * a_row + c * WIDTH * a_column, a_column, n - c * WIDTH);
            high = larger(high, PACK(i, c));
        }
        EACH_FAST(c, 0, end - middle) {
            const int j = c * WIDTH;
            if (b_is_identity) {
                PACK(i, middle + c) = (Pack)0;
                if (i / WIDTH == c)
                    AT(i, middle * WIDTH + i) = number(1, 0);
            } else {
                PACK(i, middle + c) = load_pack(b + i * b_row + j * b_column, b_column, columns - j);
                high = larger(high, PACK(i, middle + c));
            }
        }
    }
    const bool crowded = vote(is_crowded(highest_exponent(high)), team, ballots).team;
    for (int i = 0; i < (crowded ? n : 0); i++)
        #pragma unroll 1
        for (int c = 0; c < end; c++) {
            high = larger(high, PACK(i, c));
            low = smaller_nonzero(low, PACK(i, c));
        }
    const Real scale = crowded ? scale_for(highest_exponent(high), lowest_exponent(low)) : 1;
    SYNC();
    EACH_SLOW(i, 0, crowded ? n : 0)
        #pragma unroll 1
        EACH_FAST(c, 0, end)
            PACK(i, c) *= scale;
    SYNC();

    int singular = 0;
    for (int j = 0; j < n; j++) {
        // Every member searches the whole column, which is quicker than agreeing on a result.
        int best = j;
        Real largest = 0;
        for (int i = j; i < n; i++) {
            const Real size = pivot_size(AT(i, j));
            best = size > largest ? i : best;
            largest = size > largest ? size : largest;
        }
        const Number pivot = AT(best, j);
        singular |= largest == 0;
        if (member == 0 && !spare)
            pivots[j] = best == j ? pivot : -pivot;
        SYNC();
        EACH_MEMBER(c, j / WIDTH, end) {
            const Pack upper = PACK(j, c), lower = PACK(best, c);
            PACK(j, c) = lower;
            PACK(best, c) = upper;
        }
        SYNC();
        EACH_FAST(i, j + 1, largest == 0 ? 0 : n) {
{% if dtype.kind == "c" %}
            // Complex division rounds z / z, and then equal rows would fail to cancel.
            const Number factor = all(AT(i, j) == pivot) ? number(-1, 0) : -over(AT(i, j), pivot);
{% else %}
            const Number factor = -AT(i, j) / pivot;
{% endif %}
            EACH_SLOW(c, (j + 1) / WIDTH, end)
                PACK(i, c) = pack_times_plus(factor, PACK(j, c), PACK(i, c));
        }
        SYNC();
    }
    bool doubt = false;
    EACH_MEMBER(c, 0, singular || isnan(taxicab(AT(n - 1, n - 1))) ? 0 : middle)
        doubt |= has_doubtful_pivot(packs, pitch, n, c);

    for (int j = columns ? n - 1 : -1; j >= 0; j--) {
        EACH_MEMBER(c, middle, end)
            PACK(j, c) = pack_over(PACK(j, c), AT(j, j));
        SYNC();
        EACH_SLOW(c, middle, end) {
            const Pack solved = PACK(j, c);
            EACH_FAST(i, 0, j)
                PACK(i, c) = pack_times_plus(-AT(i, j), solved, PACK(i, c));
        }
        SYNC();
    }
    EACH_SLOW(i, 0, spare ? 0 : n)
        EACH_FAST(c, 0, end - middle)
            store_pack(PACK(i, middle + c), x + (task * n + i) * columns + c * WIDTH, columns - c * WIDTH);

    const Votes doubts = vote(doubt, team, ballots);
    const bool proved = is_singular(a, a_row, a_column, false, doubts.group ? n : 0, (local Residues *)packs, fast, slow, tasks);
    if (member == 0 && !spare) {
        failed[task] = singular || (doubts.team && proved);
        pivots[n] = number(scale, 0);
        if (doubts.team && proved)
            pivots[0] = number(0, 0);
    }
}
