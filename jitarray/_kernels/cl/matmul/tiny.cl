{# For matrices so small that a tile would be mostly empty. A GPU's work-item makes one element.
   A CPU's makes `tile_rows` whole products. #}
{% include "matmul/operands.cl" %}
{
{% if group > 1 %}
    const int size = rows * columns;
    const long product = get_global_id(0) / size;
    const int place = get_global_id(0) - product * size, row = place / (int)columns;
    const int column = place - row * (int)columns;
    if (product < count) {
{% else %}
    const long first = get_group_id(0) * tile_rows, end = min(count, first + tile_rows);
    for (long product = first; product < end; product++)
    for (long row = 0; row < rows; row++)
#pragma unroll 1
    for (long column = 0; column < columns; column++) {
{% endif %}
        global const T *left = a + a_offset + product * a_batch, *right = b + b_offset + product * b_batch;
        global T *target = c + c_offset + product * c_batch + row * c_row + column;
        T sum = 0;
#pragma unroll 1
        for (long k = 0; k < inner; k++) {
            global const T *a = left, *b = right;
            sum = MULTIPLY_ADD(A_AT(row, k), B_AT(k, column), sum);
        }
        *target = subtract ? *target - sum : sum;
    }
}
