{# A product of float64 on NVIDIA's tensor cores. Its operands are twice the bytes of those
   that tensor.cl widens, and one stretch on its way doesn't hide the wait for them. So here they
   go straight to local memory, into a ring of three stages, two stretches ahead of their use. #}
{% set rows, columns = warps_down * high, warps_across * wide %}
{% set group = 32 * warps_down * warps_across %}
{% set operands = [("a", rows, a_along, "height"), ("b", columns, b_along, "breadth")] %}
#define DEPTH {{ depth }}
#define DOWN {{ high // 8 }}
#define ACROSS {{ wide // 8 }}
// There is no room for padding, so exchanged places spread each block of 4 x 4 over all banks.
// They repeat every 16 rows or columns, so a multiple of that, `far`, only moves an address.
{% for x, size, along, _ in operands %}
{% if along %}
#define {{ x | upper }}_SPOT(k, at, far) ((at) * DEPTH + ((k) ^ (at) * DEPTH / 16 % (DEPTH / 4) * 4) + (far) * DEPTH)
{% else %}
#define {{ x | upper }}_SPOT(k, at, far) ((k) * {{ size }} + ((at) ^ (k) % 4 * 4) + (far))
{% endif %}
{% endfor %}
// As in tensor.cl, with 8 steps: a[2], a[3] and b[1] are those of step member + 4.
{% raw %}
#define MULTIPLY_EIGHT(above, below, a, b) asm volatile( \
    "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
    : "+d"(above[0]), "+d"(above[1]), "+d"(below[0]), "+d"(below[1]) \
    : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]))
{% endraw %}
// Starts to copy an element if it is `inside` its matrix, and otherwise a zero.
#define COPY(to, from, inside) asm volatile("{ .reg .pred outside; setp.eq.s32 outside, %2, 0;" \
    "cp.async.ca.shared.global [%0], [%1], 8, outside; }" \
    :: "l"(to), "l"(from), "r"(inside) : "memory")
#define QUEUE(command) asm volatile("cp.async." command ";" ::: "memory")
// The compiler would keep an address for each copy, and run out of registers.
#define ADVANCE(pointer, distance) asm volatile("add.s64 %0, %0, %1;" : "+l"(pointer) : "l"(8 * (distance)))
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
{% set a_copies, copies = rows * depth // group, (rows + columns) * depth // group %}
{# An item's m-th copy of a stretch into the spare stage. #}
{% macro copy(m) %}
{% set x, size, along, limit = operands[m >= a_copies] %}
{% set n = m - a_copies if x == "b" else m %}
{% set k, far = (x ~ "_k", n * group // depth) if along else ("%s_k + %d" % (x, n * group // size), 0) %}
    COPY(&{{ x }}_tile[spare][{{ x | upper }}_SPOT({{ k }}, {{ x }}_at, {{ far }})], {{ x }}, (int)({{ k }}) < unread && {{ x }}_at + {{ far }} < {{ limit }});
    ADVANCE({{ x }}, {{ "DEPTH * %s_inner - %d * " % (x, n) if m + 1 in (a_copies, copies) }}{{ x }}_jump);
{% if m + 1 == copies %}
    QUEUE("commit_group");
    unread -= DEPTH;
{% endif %}
{% endmacro %}
{# A step multiplies 16 of a warp's rows by all its columns. This loads the operands of step t. #}
{% set blocks, across = high // 16, wide // 8 %}
{% set steps = depth // 8 * blocks %}
{% macro hold(t) %}
{% set k = t % steps // blocks * 8 %}
    UNROLLED(e, 4)
        a_held[{{ t % 2 }}][e] = a_tile[stage][A_SPOT({{ k }} + e / 2 * 4 + member, crew + e % 2 * 8, y - crew + {{ t % blocks * 16 }})];
{% if t % blocks == 0 %}
    UNROLLED(j, ACROSS) UNROLLED(e, 2)
        b_held[{{ t // blocks % 2 }}][j][e] = b_tile[stage][B_SPOT({{ k }} + e * 4 + member, crew + j % 2 * 8, x + j / 2 * 16)];
{% endif %}
{% endmacro %}
{% include "matmul/operands.cl" %}
{
    local double a_tile[3][DEPTH * {{ rows }}], b_tile[3][DEPTH * {{ columns }}];
{% include "matmul/tile.cl" %}
    const uint id = get_local_id(0), warp = id / 32, crew = id % 32 / 4, member = id % 4;
    const int y = warp / {{ warps_across }} * {{ high }} + crew, x = warp % {{ warps_across }} * {{ wide }};
    double sums[DOWN][ACROSS][2] = { { {0} } }, a_held[2][4], b_held[2][ACROSS][2];
    // Neighbouring items copy along the contiguous axis, and each one's copies lie a jump apart.
{% for x, size, along, _ in operands %}
{% if along %}
    const uint {{ x }}_k = id % DEPTH, {{ x }}_at = id / DEPTH;
    const long {{ x }}_jump = {{ group // depth }} * {{ "a_row" if x == "a" else "b_column" }};
{% else %}
    const uint {{ x }}_k = id / {{ size }}, {{ x }}_at = id % {{ size }};
    const long {{ x }}_jump = {{ group // size }} * {{ x }}_inner;
{% endif %}
{% endfor %}
    a = &A_AT(a_at, a_k), b = &B_AT(b_k, b_at);
    int unread = length, stage = 0, spare;
#pragma unroll
    for (spare = 0; spare < 2; spare++) {
{% filter indent(4, first=True) %}
{% for m in range(copies) %}{{ copy(m) }}{% endfor %}
{% endfilter %}
    }
    QUEUE("wait_group 1");
    barrier(CLK_LOCAL_MEM_FENCE);
{{ hold(0) }}
    // Two stretches a round, so that the held operands change places without being moved.
#pragma unroll 1
    do {
{% filter indent(4, first=True) %}
{% for t in range(2 * steps) %}
{% if t % steps == steps - 1 %}
    QUEUE("wait_group 1");
    barrier(CLK_LOCAL_MEM_FENCE);
    spare = stage, stage = stage == 2 ? 0 : stage + 1;
{% endif %}
{{ hold(t + 1) -}}
{% for j in range(across) %}
    MULTIPLY_EIGHT(sums[{{ t % blocks * 2 }}][{{ j }}], sums[{{ t % blocks * 2 + 1 }}][{{ j }}], a_held[{{ t % 2 }}], b_held[{{ t // blocks % 2 }}][{{ j }}]);
{# The copies are spread out, so that the tensor cores never wait for them to be started. #}
{% for m in range(copies) if m * (steps - 1) * across // copies == t % steps * across + j %}{{ copy(m) }}{% endfor %}
{% endfor %}
{% endfor %}
{% endfilter %}
    } while (unread > -2 * DEPTH);
    QUEUE("wait_all");

{% include "matmul/tensor_store.cl" %}
}
