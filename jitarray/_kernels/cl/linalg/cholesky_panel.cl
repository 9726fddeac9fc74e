{# cholesky_rows for a GPU's panel of a large matrix, with a column in each item's registers. The
   first PANEL items of every group have the square on the diagonal. Each step finishes a row and
   moves the others up by one, so that the loop needs no unrolling. #}
{% include "linalg/solver_packs.cl" %}
#define PANEL {{ panel }}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void cholesky_panel(
    global const Number *a, const long a_offset, const long a_batch, const long a_row, const long a_column,
    global Number *u, const long u_offset, const long u_batch, const long u_row, const long u_column,
    global uchar *failed, const int is_first, const int n, const int rows, const int chunks)
{
    // The step's row of the square, from the diagonal on.
    local Number top[PANEL] __attribute__((aligned(16)));
    local Real root;
    const long matrix = get_group_id(0) / chunks;
    const int id = get_local_id(0), skipped = get_group_id(0) % chunks * (GROUP - PANEL);
    const int column = id < PANEL ? id : id + skipped;
    const bool writes = column < n && (id >= PANEL || !skipped);
    a += a_offset + matrix * a_batch + column * a_column;
    u += u_offset + matrix * u_batch;

    // Ones in place of what is missing, since dividing zeros is slow.
    Number x[PANEL];
#pragma unroll
    for (int i = 0; i < PANEL; i++)
        x[i] = i < rows && i <= column && column < n ? a[i * a_row] : number(1, 0);

    int indefinite = 0;
#pragma unroll 1
    for (int i = 0; i < rows; i++) {
        if (id == i)
            root = sqrt(real_part(x[0]));
        barrier(CLK_LOCAL_MEM_FENCE);
        indefinite |= !(root > 0);
        const Number found = id > i ? x[0] / root : number(id == i ? root : 0, 0);
        if (id < PANEL)
            top[(id - i) & (PANEL - 1)] = id > i ? -conjugate(found) : (Number)0;
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 1; k < PANEL; k++)
            x[k - 1] = times_plus(top[k], found, x[k]);
        if (writes)
            u[i * u_row + column * u_column] = found;
        if (writes && id >= PANEL)
            u[column * u_row + i * u_column] = 0;
    }
    if (column == 0 && (indefinite || is_first))
        failed[matrix] = indefinite;
}
