{# A work-group of side x side items makes one square tile of one product, over one slice of the
   inner dimension. Each item keeps 4 x 4 sums in registers. #}
{% set T = syntax.scalar_type(dtype) %}
#define SIDE {{ side }}
#define TILE (4 * SIDE)
#define DEPTH 16

__attribute__((reqd_work_group_size(SIDE * SIDE, 1, 1)))
kernel void matmul(
    global const {{ T }} *a, const long a_offset, const long a_batch, const long a_row, const long a_inner,
    global const {{ T }} *b, const long b_offset, const long b_batch, const long b_inner, const long b_column,
    global {{ T }} *c, const long rows, const long columns, const long inner,
    const long slice, const long slices)
{
    // The padding keeps a column of the tile out of a single memory bank.
    local {{ T }} a_tile[DEPTH][TILE + 1], b_tile[DEPTH][TILE + 1];
    const int id = get_local_id(0), x = id % SIDE, y = id / SIDE;
    const long across = (columns + TILE - 1) / TILE, down = (rows + TILE - 1) / TILE;
    const long group = get_group_id(0), product = group / across / down;
    const long left = group % across * TILE, top = group / across % down * TILE;
    const long start = product % slices * slice, end = min(inner, start + slice);
    a += a_offset + product / slices * a_batch;
    b += b_offset + product / slices * b_batch;

    {{ T }} sums[4][4] = { {0} };
    for (long front = start; front < end; front += DEPTH) {
        // Neighbouring items read along whichever axis is contiguous.
        for (int at = id; at < DEPTH * TILE; at += SIDE * SIDE) {
            int k = a_inner == 1 ? at % DEPTH : at / TILE, n = a_inner == 1 ? at / DEPTH : at % TILE;
            a_tile[k][n] = front + k < end && top + n < rows
                ? a[(top + n) * a_row + (front + k) * a_inner] : 0;
            k = b_inner == 1 ? at % DEPTH : at / TILE, n = b_inner == 1 ? at / DEPTH : at % TILE;
            b_tile[k][n] = front + k < end && left + n < columns
                ? b[(front + k) * b_inner + (left + n) * b_column] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < DEPTH; k++) {
{% for i in range(4) %}
{% for j in range(4) %}
{% set from_a, from_b = "a_tile[k][y + %d * SIDE]" % i, "b_tile[k][x + %d * SIDE]" % j %}
            sums[{{ i }}][{{ j }}] = {{ syntax.multiply_add(dtype, from_a, from_b, "sums[%d][%d]" % (i, j)) }};
{% endfor %}
{% endfor %}
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
{% for i in range(4) %}
{% for j in range(4) %}
    if (top + y + {{ i }} * SIDE < rows && left + x + {{ j }} * SIDE < columns)
        c[(product * rows + top + y + {{ i }} * SIDE) * columns + left + x + {{ j }} * SIDE] = sums[{{ i }}][{{ j }}];
{% endfor %}
{% endfor %}
}
