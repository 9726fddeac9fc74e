{# A work-item makes a tile of one product, one vector wide, over one slice of the inner dimension.
   It packs a stretch of B's columns into a panel that stays in the first-level cache, and runs
   blocks of A's rows against it with their sums in registers. #}
{% set T = syntax.scalar_type(dtype) %}
{% set V = syntax.vector(T, width) %}
#define WIDTH {{ width }}
#define BLOCK {{ block }}
#define TILE {{ tile }}
#define DEPTH {{ depth }}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void matmul(
    global const {{ T }} *a, const long a_offset, const long a_batch, const long a_row, const long a_inner,
    global const {{ T }} *b, const long b_offset, const long b_batch, const long b_inner, const long b_column,
    global {{ T }} *c, const long rows, const long columns, const long inner,
    const long slice, const long slices)
{
    const long across = (columns + WIDTH - 1) / WIDTH, down = (rows + TILE - 1) / TILE;
    const long group = get_group_id(0), product = group / across / down;
    const long left = group % across * WIDTH, top = group / across % down * TILE;
    const long start = product % slices * slice, end = min(inner, start + slice);
    const int height = min(rows - top, (long)TILE), used = min(columns - left, (long)WIDTH);
    a += a_offset + product / slices * a_batch + top * a_row;
    b += b_offset + product / slices * b_batch + left * b_column;
    c += (product * rows + top) * columns + left;

    {{ V }} panel[DEPTH], totals[TILE];
    for (int row = 0; row < (height + BLOCK - 1) / BLOCK * BLOCK; row++)
        totals[row] = 0;
    const long{{ width }} at = min({{ syntax.lane_numbers("long", width) }}, (long)used - 1) * b_column;
    for (long front = start; front < end; front += DEPTH) {
        const int count = min(end - front, (long)DEPTH);
        for (int k = 0; k < count; k++) {
            global const {{ T }} *line = b + (front + k) * b_inner;
            if (b_column == 1 && used == WIDTH)
                panel[k] = vload{{ width }}(0, line);
            else
                panel[k] = {{ syntax.gather(dtype, width, "line", "at") }};
        }
        for (int row = 0; row < height; row += BLOCK) {
{% for i in range(block) %}
            global const {{ T }} *a{{ i }} = a + min(row + {{ i }}, height - 1) * a_row + front * a_inner;
            {{ V }} sum{{ i }} = 0;
{% endfor %}
            for (int k = 0; k < count; k++) {
{% for i in range(block) %}
                sum{{ i }} = {{ syntax.multiply_add(dtype, "(%s)a%d[k * a_inner]" % (V, i), "panel[k]", "sum%d" % i) }};
{% endfor %}
            }
{% for i in range(block) %}
            totals[row + {{ i }}] += sum{{ i }};
{% endfor %}
        }
    }
    for (int row = 0; row < height; row++) {
        if (used == WIDTH) {
            vstore{{ width }}(totals[row], 0, c + row * columns);
        } else {
{% for k in range(width - 1) %}
            if ({{ k }} < used) c[row * columns + {{ k }}] = {{ syntax.lane("totals[row]", k) }};
{% endfor %}
        }
    }
}
