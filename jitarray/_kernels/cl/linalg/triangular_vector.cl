{# triangular_solve for up to GROUP rows of few columns: a work-group for each column, and an item
   for each row, which fetches its next few coefficients while it uses the last. #}
{% include "linalg/solver_packs.cl" %}
#define AHEAD 8
#define EACH_AHEAD(c) _Pragma("unroll") for (int c = 0; c < AHEAD; c++)

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void triangular_vector(
    global const Number *a, const long a_offset, const long a_batch, const long a_row, const long a_column,
    global Number *b, const long b_offset, const long b_batch, const long b_row,
    const int n, const long columns, const int unit_diagonal)
{
    local Number found[GROUP];
    const long matrix = get_group_id(0) / columns;
    const int id = get_local_id(0), row = min(id, n - 1);
    a += a_offset + matrix * a_batch + row * a_row;
    b += b_offset + matrix * b_batch + row * b_row + get_group_id(0) % columns;

    Number x = *b, now[AHEAD], next[AHEAD];
    EACH_AHEAD(c)
        next[c] = a[min(c, row) * a_column];
    for (int start = 0; start < n; start += AHEAD) {
        EACH_AHEAD(c) {
            now[c] = next[c];
            next[c] = a[min(start + AHEAD + c, row) * a_column];
        }
        EACH_AHEAD(c) {
            if (id == start + c)
                found[id] = x = unit_diagonal ? x : pack_over(x, now[c]);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id > start + c)
                x = times_plus(-now[c], found[start + c], x);
        }
    }
    if (id < n)
        *b = x;
}
