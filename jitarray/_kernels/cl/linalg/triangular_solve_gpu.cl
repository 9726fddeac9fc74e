{# triangular_solve, with a column in each item's registers. Each step finishes a row and moves the
   others up by one, so that the loop needs no unrolling. #}
{% include "linalg/solver_packs.cl" %}
#define PANEL {{ panel }}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void triangular_solve(
    global const Number *a, const long a_offset, const long a_batch, const long a_row, const long a_column,
    global Number *b, const long b_offset, const long b_batch, const long b_row,
    const int n, const long columns, const int unit_diagonal, const int chunk, const long chunks)
{
    // The triangle's columns, each from the diagonal down.
    local Number lower[PANEL][PANEL] __attribute__((aligned(16)));
    const long matrix = get_group_id(0) / chunks, column = get_group_id(0) % chunks * chunk + get_local_id(0);
    a += a_offset + matrix * a_batch;
    b += b_offset + matrix * b_batch + column;

    Number x[PANEL];
#pragma unroll
    for (int i = 0; i < PANEL; i++)
        x[i] = i < n && column < columns ? b[i * b_row] : number(1, 0);
#pragma unroll 16
    for (int start = 0; start < PANEL * PANEL; start += GROUP) {
        const int place = start + get_local_id(0), k = place / PANEL, i = k + place % PANEL;
        lower[k][i - k] = i < n ? a[i * a_row + k * a_column] : (Number)0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
    for (int k = 0; k < (column < columns ? n : 0); k++) {
        const Number found = unit_diagonal ? x[0] : pack_over(x[0], lower[k][0]);
        b[k * b_row] = found;
#pragma unroll
        for (int i = 1; i < PANEL; i++)
            x[i - 1] = times_plus(-lower[k][i], found, x[i]);
    }
}
