{# lu_panel for a GPU whose items hold DEPTH rows each in registers, SPAN columns at a time. Rows
   stay where they are, and only their places are swapped: lu_swap moves them afterwards. `scratch`
   gets the columns of L, which later spans read again. #}
#define PLACES {{ depth * group }}
{% include "linalg/lu_pivots.cl" %}

#define DEPTH {{ depth }}
#define SPAN {{ span }}
#define TEAMS 16
#define EACH_ROW(r) _Pragma("unroll") for (int r = 0; r < DEPTH; r++)
#define EACH_COLUMN(c, step) _Pragma("unroll") for (int c = 0; c < SPAN; c += step)

// The greatest of TEAMS keys that lie `step` apart, by a tree.
static ulong greatest(local const ulong *keys, int step)
{
    ulong some[TEAMS];
#pragma unroll
    for (int k = 0; k < TEAMS; k++)
        some[k] = keys[k * step];
{% for count in (8, 4, 2, 1) %}
#pragma unroll
    for (int k = 0; k < {{ count }}; k++)
        some[k] = max(some[k], some[k + {{ count }}]);
{% endfor %}
    return some[0];
}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void lu_panel_held(
    global Number *a, const long a_batch, const long a_row, global Number *scratch, const int pitch,
    global int *swaps, global Number *pivots, global uchar *failed,
    const int n, const int first, const int columns)
{
    local Number shown[2][SPAN];
    local ulong keys[GROUP + TEAMS];
    const long matrix = get_group_id(0);
    const int id = get_local_id(0), rows = n - first;
    a += matrix * a_batch + first * (a_row + 1) + id * a_row;
    scratch += matrix * PANEL * pitch + id;

    Number x[DEPTH][SPAN];
    // A row past the end counts as finished before the first.
    int place[DEPTH], singular = 0;
    EACH_ROW(r)
        place[r] = id + r * GROUP < rows ? id + r * GROUP : -1;

    for (int start = 0; start < columns; start += SPAN) {
        const bool whole = start + SPAN <= columns;
        EACH_ROW(r) {
            global const Number *row = a + r * GROUP * a_row + start;
            if (whole && place[r] >= 0) {
                EACH_COLUMN(c, WIDE) {
                    const Wide some = {*(global const uint4 *)(row + c)};
#pragma unroll
                    for (int k = 0; k < WIDE; k++)
                        x[r][c + k] = some.numbers[k];
                }
            } else {
                EACH_COLUMN(c, 1)
                    x[r][c] = place[r] >= 0 && start + c < columns ? row[c] : (Number)0;
            }
        }

        // The steps of the earlier spans. Finished rows take part with a factor of 0.
        for (int j = 0; j < start; j++) {
            Number factor[DEPTH], top[SPAN];
            EACH_ROW(r)
                factor[r] = place[r] > j ? scratch[j * pitch + r * GROUP] : (Number)0;
            EACH_ROW(r)
                if (place[r] == j)
                    EACH_COLUMN(c, 1)
                        shown[j & 1][c] = x[r][c];
            barrier(CLK_LOCAL_MEM_FENCE);
            EACH_COLUMN(c, 1)
                top[c] = -shown[j & 1][c];
            EACH_ROW(r)
                EACH_COLUMN(c, 1)
                    x[r][c] = times_plus(top[c], factor[r], x[r][c]);
        }

        // Each step turns the columns by one, so that the loop needs no unrolling.
        for (int j = start; j < start + SPAN; j++) {
            ulong key = 0;
            EACH_ROW(r)
                key = max(key, place[r] >= j ? key_of(x[r][0], place[r]) : 0);
            keys[id] = key;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id < TEAMS)
                keys[GROUP + id] = greatest(keys + id, TEAMS);
            barrier(CLK_LOCAL_MEM_FENCE);
            key = greatest(keys + GROUP, 1);
            const bool is_step = j < columns, eliminates = is_step && key >= PLACES;
            const int best = is_step ? ~key & (PLACES - 1) : j;
            singular |= is_step && !eliminates;
            EACH_ROW(r) {
                if (place[r] == best)
                    EACH_COLUMN(c, 1)
                        shown[j & 1][c] = x[r][c];
                place[r] = place[r] == best ? j : place[r] == j ? best : place[r];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            const Number pivot = shown[j & 1][0];
            if (is_step && id == 0) {
                swaps[matrix * n + first + j] = first + best;
                pivots[matrix * (n + 1) + first + j] = best == j ? pivot : -pivot;
            }
            const Divisor divisor = divisor_of(pivot);
            Number top[SPAN];
            EACH_COLUMN(c, 1)
                top[c] = eliminates && j + c < start + SPAN ? -shown[j & 1][c] : (Number)0;
            EACH_ROW(r) {
                const bool changes = eliminates && place[r] > j;
                const Number quotient = divided(x[r][0], divisor);
                const Number factor = changes ? quotient : (Number)0, kept = changes ? quotient : x[r][0];
                if (is_step && place[r] > j)
                    scratch[j * pitch + r * GROUP] = factor;
#pragma unroll
                for (int c = 1; c < SPAN; c++)
                    x[r][c - 1] = times_plus(top[c], factor, x[r][c]);
                x[r][SPAN - 1] = kept;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        EACH_ROW(r) {
            global Number *row = a + r * GROUP * a_row + start;
            if (whole && place[r] >= 0) {
                EACH_COLUMN(c, WIDE) {
                    Wide some;
#pragma unroll
                    for (int k = 0; k < WIDE; k++)
                        some.numbers[k] = x[r][c + k];
                    *(global uint4 *)(row + c) = some.bits;
                }
            } else if (place[r] >= 0) {
                EACH_COLUMN(c, 1)
                    if (start + c < columns)
                        row[c] = x[r][c];
            }
        }
    }
    if (id == 0 && (singular || first == 0))
        failed[matrix] = singular;
}
