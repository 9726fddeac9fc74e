{# triangular_solve, with several items to a column. Each step finishes a row, and takes it from
   those below. #}
{% include "linalg/column_tile.cl" %}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void triangular_solve(
    global const Number *a, const long a_offset, const long a_batch, const long a_row, const long a_column,
    global Number *b, const long b_offset, const long b_batch, const long b_row,
    const int n, const long columns, const int unit_diagonal, const int chunk, const long chunks)
{
    local Number triangle[PANEL][PANEL], finished[2][ACROSS];
    const int own = get_local_id(0) % ACROSS;
    const long matrix = get_group_id(0) / chunks, column = get_group_id(0) % chunks * chunk + own;
    a += a_offset + matrix * a_batch;
    b += b_offset + matrix * b_batch + column;

    Number x[PANEL / LANES];
    EACH_OWN(r, PANEL)
        x[r] = ROW(r) < n && column < columns ? b[ROW(r) * b_row] : number(1, 0);
    EACH(place, 0, n * PANEL) {
        const int i = place / PANEL, k = place % PANEL;
        if (k <= i)
            triangle[i][k] = a[i * a_row + k * a_column];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < n; k++) {
        EACH_OWN(r, PANEL)
            if (ROW(r) == k)
                finished[k & 1][own] = x[r] = unit_diagonal ? x[r] : pack_over(x[r], triangle[k][k]);
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_OWN(r, PANEL)
            if (k < ROW(r) && ROW(r) < n)
                x[r] = times_plus(-triangle[ROW(r)][k], finished[k & 1][own], x[r]);
    }
    EACH_OWN(r, PANEL)
        if (ROW(r) < n && column < columns)
            b[ROW(r) * b_row] = x[r];
}
