{# A product on NVIDIA's float64 tensor cores. A work-group makes a tile, and each warp of 32 items
   keeps `high` x `wide` of its sums. Three things overlap: a stretch of A and B is on its way from
   global memory, the one before it moves into one side of the local tiles, and the one before that
   is multiplied from the other side. Single precision is widened on its way in. If it `centres`,
   each row of A and each column of B first loses its element of `centre`. #}
{% set rows, columns = warps_down * high, warps_across * wide %}
{% set group = 32 * warps_down * warps_across %}
{% set parts = syntax.parts(dtype) | length %}
#define DEPTH {{ depth }}
#define DOWN {{ high // 8 }}
#define ACROSS {{ wide // 8 }}
// The padding and the skew spread a row, a column and a block of 4 x 4 over all memory banks.
#define SPOT(k, at, size) ((k) * (size + 4) + (k) / 4 * (16 / DEPTH) + (at))
// A warp adds the product of 16 x 4 and 4 x 8 elements to its sums. Item 4 * crew + member gives
// a[crew][member], a[crew + 8][member] and b[member][crew]. It holds columns 2 * member and
// 2 * member + 1 of rows crew and crew + 8.
{% raw %}
#define MULTIPLY_BLOCKS(above, below, a_above, a_below, b) asm volatile( \
    "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};" \
    : "+d"(above[0]), "+d"(above[1]), "+d"(below[0]), "+d"(below[1]) : "d"(a_above), "d"(a_below), "d"(b))
{% endraw %}
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
{# Runs `statement` for each of an item's fetches. Neighbouring items read along the contiguous axis. #}
{% macro each_fetch(size, along, statement) %}
    UNROLLED(n, {{ size * depth // group }}) {
{% if along %}
        const int k = id % DEPTH, at = id / DEPTH + n * {{ group // depth }};
{% else %}
{% set run = [run, size] | min %}
        const int k = id / {{ run }} + n / {{ size // run }} * {{ group // run }}, at = id % {{ run }} + n % {{ size // run }} * {{ run }};
{% endif %}
        {{ statement }};
    }
{%- endmacro %}
{% macro fetch() %}
{{ each_fetch(rows, a_along, "next_a[n] = k < unread ? A_AT(min(at, height - 1), k) : 0") }}
{{ each_fetch(columns, b_along, "next_b[n] = k < unread ? B_PART(k, min(at, breadth - 1)) : 0") }}
    a += DEPTH / {{ parts }} * a_inner;
    b += DEPTH / {{ parts }} * b_inner;
    unread -= DEPTH;
{%- endmacro %}
{# B gets its sign only here, since to touch a value is to wait for it. #}
{% macro fill_other_side() %}
{% if centres %}
{{ each_fetch(rows, a_along, "next_a[n] -= k < unread + DEPTH ? a_centre[n] : 0") }}
{{ each_fetch(columns, b_along, "next_b[n] -= k < unread + DEPTH ? b_centre[n] : 0") }}
{% endif %}
{{ each_fetch(rows, a_along, "a_tile[side ^ 1][SPOT(k, at, %d)] = next_a[n]" % rows) }}
{{ each_fetch(columns, b_along, "b_tile[side ^ 1][SPOT(k, at, %d)] = B_SIGNED(k, at, next_b[n])" % columns) }}
{%- endmacro %}
{% macro change_sides() %}
    barrier(CLK_LOCAL_MEM_FENCE);
    side ^= 1;
{%- endmacro %}
{% macro hold(step) %}
    UNROLLED(i, DOWN)
        a_held[{{ step % 2 }}][i] = a_tile[side][a_first + SPOT({{ 4 * step }}, 8 * i, {{ rows }})];
    UNROLLED(j, ACROSS)
        b_held[{{ step % 2 }}][j] = b_tile[side][b_first + SPOT({{ 4 * step }}, 8 * j, {{ columns }})];
{%- endmacro %}
{% include "matmul/operands.cl" %}
{
    local double a_tile[2][DEPTH * {{ rows + 4 }}], b_tile[2][DEPTH * {{ columns + 4 }}];
{% include "matmul/tile.cl" %}
    const uint id = get_local_id(0), warp = id / 32, crew = id % 32 / 4, member = id % 4;
    const int y = warp / {{ warps_across }} * {{ high }} + crew, x = warp % {{ warps_across }} * {{ wide }};
    const int a_first = SPOT(member, y, {{ rows }}), b_first = SPOT(member, x + crew, {{ columns }});
    double sums[DOWN][ACROSS][2] = { { {0} } }, a_held[2][DOWN], b_held[2][ACROSS];
    T next_a[{{ rows * depth // group }}], next_b[{{ columns * depth // group }}];
    int unread = length, side = 1;
{% if centres %}
    T a_centre[{{ rows * depth // group }}], b_centre[{{ columns * depth // group }}];
{{ each_fetch(rows, a_along, "a_centre[n] = centre[centre_offset + top + min(at, height - 1)]") }}
{{ each_fetch(columns, b_along, "b_centre[n] = centre[centre_offset + left + min(at, breadth - 1)]") }}
{% endif %}
{{ fetch() }}
{{ fill_other_side() }}
{{ fetch() }}
{{ change_sides() }}
{{ hold(0) }}

    // Each step loads the next one's operands first, so the cores have work during the barrier.
#pragma unroll 1
    while (unread > -2 * DEPTH) {
{% filter indent(4, first=True) %}
{% for step in range(depth // 4) %}
{% if loop.last %}
{{ change_sides() }}
{% endif %}
{{ hold(loop.index % loop.length) }}
{% if loop.revindex == 2 %}
{{ fill_other_side() }}
{{ fetch() }}
{% endif %}
    UNROLLED(i, DOWN / 2) UNROLLED(j, ACROSS)
        MULTIPLY_BLOCKS(sums[2 * i][j], sums[2 * i + 1][j], a_held[{{ step % 2 }}][2 * i], a_held[{{ step % 2 }}][2 * i + 1], b_held[{{ step % 2 }}][j]);
{% endfor %}
{% endfilter %}
    }

{% include "matmul/tensor_store.cl" %}
}
