{# triangular_solve for up to `rows` rows of few columns, with a work-group for each column. A GPU has
   an item for each row, which fetches its next few coefficients while it uses the last. #}
{% include "number.cl" %}
{% include "group.cl" %}
#define AHEAD 8
#define EACH_AHEAD(c) _Pragma("unroll") for (int c = 0; c < AHEAD; c++)

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void triangular_vector(
    global const Number *a, const long a_offset, const long a_batch, const long a_row, const long a_column,
    global Number *b, const long b_offset, const long b_batch, const long b_row,
    const int n, const long columns, const int unit_diagonal)
{
    local Number found[{{ group if group > 1 else rows }}];
    const long matrix = get_group_id(0) / columns;
    const int id = get_local_id(0), row = min(id, n - 1);
    a += a_offset + matrix * a_batch + row * a_row;
    b += b_offset + matrix * b_batch + row * b_row + get_group_id(0) % columns;

{% if group == 1 %}
    // Several rows at once hide the latency of their sums. One past the end repeats the last.
    for (int start = 0; start < n; start += AHEAD) {
#define ROW(c) min(start + c, n - 1)
        Number x[AHEAD];
        EACH_AHEAD(c)
            x[c] = b[ROW(c) * b_row];
        for (int k = 0; k < start; k++)
            EACH_AHEAD(c)
                x[c] = times_plus(-found[k], a[ROW(c) * a_row + k * a_column], x[c]);
        for (int i = start; i < min(start + AHEAD, n); i++) {
            Number sum = x[i - start];
            for (int k = start; k < i; k++)
                sum = times_plus(-found[k], a[i * a_row + k * a_column], sum);
            b[i * b_row] = found[i] = unit_diagonal ? sum : over(sum, a[i * (a_row + a_column)]);
        }
    }
{% else %}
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
                found[id] = x = unit_diagonal ? x : over(x, now[c]);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id > start + c)
                x = times_plus(-now[c], found[start + c], x);
        }
    }
    if (id < n)
        *b = x;
{% endif %}
}
