{# Overwrites B with the solution of L X = B, for a lower triangle of at most PANEL rows. With
   negative strides it solves an upper one. A work-group takes `chunk` columns of one B. #}
{% include "linalg/solver_packs.cl" %}

#define PANEL {{ panel }}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void triangular_solve(
    global const Number *a, const long a_offset, const long a_batch, const long a_row, const long a_column,
    global Number *b, const long b_offset, const long b_batch, const long b_row,
    const int n, const long columns, const int unit_diagonal, const int chunk, const long chunks)
{
    local Number triangle[PANEL][PANEL];
    const long matrix = get_group_id(0) / chunks, left = get_group_id(0) % chunks * chunk;
    const int count = min(columns - left, (long)chunk);
    a += a_offset + matrix * a_batch;
    b += b_offset + matrix * b_batch + left;

    EACH(place, 0, n * PANEL) {
        const int i = place / PANEL, k = place % PANEL;
        if (k <= i)
            triangle[i][k] = a[i * a_row + k * a_column];
    }
    SYNC();

    EACH(c, 0, PACKS(count)) {
        Pack x[PANEL];
        #pragma unroll 8
        for (int i = 0; i < n; i++)
            x[i] = load_pack(b + i * b_row + c * WIDTH, 1, count - c * WIDTH);
        for (int i = 0; i < n; i++) {
            Pack sum = x[i];
            #pragma unroll 4
            for (int k = 0; k < i; k++)
                sum = pack_times_plus(-triangle[i][k], x[k], sum);
            x[i] = unit_diagonal ? sum : pack_over(sum, triangle[i][i]);
            store_pack(x[i], b + i * b_row + c * WIDTH, count - c * WIDTH);
        }
    }
}
