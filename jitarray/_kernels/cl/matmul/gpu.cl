{# A work-group makes a tile, and each item keeps `high` x `wide` of its sums in registers, in runs
   of up to 4 neighbours. While one stretch of A and B is multiplied from local memory, the next is
   on its way into registers. #}
{% set rows, columns = threads_down * high, threads_across * wide %}
{% set group = threads_down * threads_across %}
{% set row_run, column_run = [high, 4] | min, [wide, 4] | min %}
{% set scalar = syntax.scalar_type(dtype) %}
#define DEPTH {{ depth }}
{# Where item `id`'s n-th fetch lies. Neighbouring items read along the contiguous axis. #}
{% macro place(n, size, along) %}
{% if along %}
const int k = (id + {{ n * group }}) % DEPTH, at = (id + {{ n * group }}) / DEPTH;
{%- else %}
const int k = (id + {{ n * group }}) / {{ size }}, at = (id + {{ n * group }}) % {{ size }};
{%- endif %}
{% endmacro %}
{% macro fetch(front) %}
{% for n in range(rows * depth // group) %}
        { {{ place(n, rows, a_along) }} next_a[{{ n }}] = {{ front }} + k < length ? A_AT(min(at, height - 1), {{ front }} + k) : 0; }
{% endfor %}
{% for n in range(columns * depth // group) %}
        { {{ place(n, columns, b_along) }} next_b[{{ n }}] = {{ front }} + k < length ? B_AT({{ front }} + k, min(at, breadth - 1)) : 0; }
{% endfor %}
{% endmacro %}
{% include "matmul/operands.cl" %}
{
    // The padding spreads a column over the memory banks, and keeps the runs aligned.
    local T a_tile[DEPTH][{{ rows + 4 }}] __attribute__((aligned(32)));
    local T b_tile[DEPTH][{{ columns + 4 }}] __attribute__((aligned(32)));
{% include "matmul/tile.cl" %}
    const uint id = get_local_id(0);
    const int x = id % {{ threads_across }} * {{ column_run }}, y = id / {{ threads_across }} * {{ row_run }};
    T sums[{{ high }}][{{ wide }}] = { {0} };
    T next_a[{{ rows * depth // group }}], next_b[{{ columns * depth // group }}];
{{ fetch("0") }}
    for (int front = 0; front < length; front += DEPTH) {
{% for n in range(rows * depth // group) %}
        { {{ place(n, rows, a_along) }} a_tile[k][at] = next_a[{{ n }}]; }
{% endfor %}
{% for n in range(columns * depth // group) %}
        { {{ place(n, columns, b_along) }} b_tile[k][at] = next_b[{{ n }}]; }
{% endfor %}
        barrier(CLK_LOCAL_MEM_FENCE);
{{ fetch("front + DEPTH") }}
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
{% for name, count, run, apart, first in [("a", high, row_run, threads_down, "y"), ("b", wide, column_run, threads_across, "x")] %}
{% for n in range(count // run) %}
            const {{ scalar }}{{ run }} {{ name }}{{ n }} = *(local {{ scalar }}{{ run }} *)&{{ name }}_tile[k][{{ first }} + {{ n * run * apart }}];
{% endfor %}
{% endfor %}
{% for i in range(high) %}
{% for j in range(wide) %}
            sums[{{ i }}][{{ j }}] = MULTIPLY_ADD(a{{ i // row_run }}.s{{ i % row_run }}, b{{ j // column_run }}.s{{ j % column_run }}, sums[{{ i }}][{{ j }}]);
{% endfor %}
{% endfor %}
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < {{ high }}; i++)
#pragma unroll
        for (int j = 0; j < {{ wide }}; j++) {
            const int row = y + i / {{ row_run }} * {{ row_run * threads_down }} + i % {{ row_run }};
            const int column = x + j / {{ column_run }} * {{ column_run * threads_across }} + j % {{ column_run }};
            if (row < height && column < breadth)
                c[row * c_row + column] = subtract ? c[row * c_row + column] - sums[i][j] : sums[i][j];
        }
}
