{# Applies a panel's row swaps to the columns from `left` to `right`, but for the panel's own.
   A work-item takes a run of PANEL columns; `left` and `first` are multiples of that. #}
{% include "linalg/solver_packs.cl" %}

#define PANEL {{ panel }}

kernel void lu_swap(
    global Number *a, const long a_batch, const long a_row, global const int *swaps, const int n,
    const long first, const int columns, const long left, const long right,
    const long runs, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    const long matrix = id / runs;
    long start = left + id % runs * PANEL;
    const long stop = min(start + PANEL, right);
    if (start >= first)
        start = max(start, first + columns);
    a += matrix * a_batch;
    for (int j = 0; j < columns; j++) {
        global Number *upper = a + (first + j) * a_row, *lower = a + swaps[matrix * n + first + j] * a_row;
        for (long c = start; c < stop; c += WIDTH) {
            const Pack sinking = load_pack(upper + c, 1, stop - c), rising = load_pack(lower + c, 1, stop - c);
            store_pack(rising, upper + c, stop - c);
            store_pack(sinking, lower + c, stop - c);
        }
    }
}
