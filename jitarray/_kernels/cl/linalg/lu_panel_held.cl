{# lu_panel for a GPU whose items hold DEPTH rows each in registers, SPAN columns at a time. Rows
   stay where they are, and only their places are swapped: lu_swap moves them afterwards. `scratch`
   gets the columns of L, which later spans read again. #}
{% include "linalg/solver_packs.cl" %}

#define PANEL {{ panel }}
#define DEPTH {{ depth }}
#define SPAN {{ span }}
// The numbers in one wide access. Rows start at whole cache lines.
#define WIDE {{ 16 // dtype.itemsize }}
#define TEAMS 16
#define EACH_ROW(r) _Pragma("unroll") for (int r = 0; r < DEPTH; r++) if (r * GROUP < rows)
#define EACH_COLUMN(c, step) _Pragma("unroll") for (int c = 0; c < SPAN; c += step)
typedef union { uint4 bits; Number numbers[WIDE]; } Wide;
typedef struct { Real size; int place; } Candidate;

static Candidate better(Candidate a, Real size, int place)
{
    const bool wins = size > a.size || (size == a.size && place < a.place);
    a.size = wins ? size : a.size;
    a.place = wins ? place : a.place;
    return a;
}

// The best of TEAMS candidates that lie `step` apart.
static Candidate best_of(local const Real *sizes, local const int *places, int step)
{
    Candidate best = {sizes[0], places[0]};
#pragma unroll
    for (int k = 1; k < TEAMS; k++)
        best = better(best, sizes[k * step], places[k * step]);
    return best;
}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void lu_panel_held(
    global Number *a, const long a_batch, const long a_row, global Number *scratch, const int pitch,
    global int *swaps, global Number *pivots, global uchar *failed,
    const int n, const int first, const int columns)
{
    local Number shown[2][SPAN];
    local Real sizes[GROUP + TEAMS];
    local int places[GROUP + TEAMS];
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

        // The steps of the earlier spans.
        for (int j = 0; j < start; j++) {
            Number factor[DEPTH];
            EACH_ROW(r) {
                factor[r] = place[r] > j ? -scratch[j * pitch + r * GROUP] : (Number)0;
                if (place[r] == j)
                    EACH_COLUMN(c, 1)
                        shown[j & 1][c] = x[r][c];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            EACH_ROW(r)
                if (place[r] > j)
                    EACH_COLUMN(c, 1)
                        x[r][c] = times_plus(factor[r], shown[j & 1][c], x[r][c]);
        }

        // Each step turns the columns by one, so that the loop needs no unrolling.
        for (int j = start; j < start + SPAN; j++) {
            Candidate best = {-1, 0};
            EACH_ROW(r)
                best = better(best, place[r] >= j ? pivot_size(x[r][0]) : -1, place[r]);
            sizes[id] = best.size;
            places[id] = best.place;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id < TEAMS) {
                best = best_of(sizes + id, places + id, TEAMS);
                sizes[GROUP + id] = best.size;
                places[GROUP + id] = best.place;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            best = best_of(sizes + GROUP, places + GROUP, 1);
            const bool is_step = j < columns, eliminates = is_step && best.size > 0;
            singular |= is_step && !eliminates;
            EACH_ROW(r) {
                if (is_step && place[r] == best.place) {
                    place[r] = j;
                    EACH_COLUMN(c, 1)
                        shown[j & 1][c] = x[r][c];
                    swaps[matrix * PANEL + j] = first + best.place;
                    pivots[matrix * (n + 1) + first + j] = best.place == j ? x[r][0] : -x[r][0];
                } else if (is_step && place[r] == j) {
                    place[r] = best.place;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            EACH_ROW(r) {
                const bool changes = eliminates && place[r] > j;
                const Number factor = changes ? pack_over(x[r][0], shown[j & 1][0]) : x[r][0];
                if (is_step && place[r] > j)
                    scratch[j * pitch + r * GROUP] = factor;
#pragma unroll
                for (int c = 1; c < SPAN; c++) {
                    const bool is_ahead = changes && j + c < start + SPAN;
                    x[r][c - 1] = is_ahead ? times_plus(-factor, shown[j & 1][c], x[r][c]) : x[r][c];
                }
                x[r][SPAN - 1] = factor;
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
