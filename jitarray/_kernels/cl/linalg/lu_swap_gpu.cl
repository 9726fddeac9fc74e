{# lu_swap, with each row moved once, so that no load waits for a store. The rows that change are
   the panel's own and those that they were swapped with. `done` of its columns are left out.
   A work-group takes a few neighbouring columns, and each of its items every LANES-th row. #}
{% include "linalg/solver_packs.cl" %}

#define PANEL {{ panel }}
#define ACROSS {{ [group, panel] | min }}
#define LANES (GROUP / ACROSS)
#define EACH_OWN(r, rows) _Pragma("unroll") for (int r = 0; r < (rows) / LANES; r++)
#define ROW(r) ((r) * LANES + (int)get_local_id(0) / ACROSS)

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void lu_swap(
    global Number *a, const long a_batch, const long a_row, global const int *swaps, const int n,
    const int first, const int columns, const int done, const long left, const long right,
    const long runs)
{
    local int others[PANEL], sources[2 * PANEL], targets[2 * PANEL];
    const long matrix = get_group_id(0) / runs;
    const long column = left + get_group_id(0) % runs * ACROSS + get_local_id(0) % ACROSS;
    EACH(j, 0, columns)
        others[j] = swaps[matrix * n + first + j];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(k, 0, 2 * PANEL) {
        const int step = k % PANEL, target = k < PANEL ? first + step : others[min(step, columns - 1)];
        int source = target;
        bool moves = step < columns && (k < PANEL || target >= first + columns);
        for (int j = columns - 1; j >= 0; j--) {
            source = source == first + j ? others[j] : source == others[j] ? first + j : source;
            // A row that was swapped twice is listed once.
            moves &= k < PANEL || j <= step || others[j] != target;
        }
        sources[k] = source;
        targets[k] = moves && source != target ? target : -1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const bool is_due = column < right && (column < first || column >= first + done);
    a += matrix * a_batch + column;
    Number moved[2 * PANEL / LANES];
    EACH_OWN(r, 2 * PANEL)
        if (is_due && targets[ROW(r)] >= 0)
            moved[r] = a[sources[ROW(r)] * a_row];
    barrier(CLK_GLOBAL_MEM_FENCE);
    EACH_OWN(r, 2 * PANEL)
        if (is_due && targets[ROW(r)] >= 0)
            a[targets[ROW(r)] * a_row] = moved[r];
}
