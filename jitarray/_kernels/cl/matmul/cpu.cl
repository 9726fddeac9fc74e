{# One work-item makes a tile. It packs DEPTH rows of B into panels that stay in the outer caches.
   Sums of BLOCK x PANEL live in registers, and A is read where it lies, unless it `packs_a`. #}
{% import "workspace.cl" as workspace %}
{% set V = syntax.vector(syntax.scalar_type(dtype), width) %}
{% set line = 64 * syntax.parts(dtype) | length // dtype.itemsize %}
{% set complex = dtype.kind == "c" %}
#define WIDTH {{ width }}
#define BLOCK {{ block }}
#define PANEL {{ vectors * width }}
#define DEPTH {{ depth }}
#define PARTS {{ 2 if complex else 1 }}
#define LINE {{ line }}
// Where step k of column j is packed. A spare step keeps the panels in different cache sets.
#define PACKED(k, j) (packed_b + ((uint)(j) / PANEL * (uint)(min(length, DEPTH) + 1) + (k)) * PANEL + (uint)(j) % PANEL)
// Into the second-level cache, so as not to evict the rows of A.
#define PREFETCH(pointer) {{ "__builtin_prefetch(pointer, 0, 2)" if prefetch else "" }}
{% include "matmul/operands.cl" %}
{
{% include "matmul/tile.cl" %}
{% if slot_bytes %}
{{ workspace.take("T", "packed_b", slot_bytes) }}
{% else %}
    T packed_b[(DEPTH + 1) * PANEL] __attribute__((aligned(64)));
{% endif %}
{% if packs_a %}
    T packed_a[(DEPTH + 1) * BLOCK] __attribute__((aligned(64)));
{% endif %}
    const int used = (breadth + PANEL - 1) / PANEL, blocks = (height + BLOCK - 1) / BLOCK;
    // The distances between steps, in real numbers.
    const long a_step = a_inner / PARTS, b_step = b_inner / PARTS;
    // While one piece of an operand is multiplied, the next is fetched at an even pace, if it has
    // few gaps. A piece is DEPTH steps or, where A's rows are short, a block of them.
    const bool short_rows = a_step == 1 && a_row <= DEPTH;
    const long a_span = short_rows ? BLOCK * blocks * a_row / length : a_step > 1 && a_step <= 2 * height ? a_step : 0;
    const long b_span = b_step > 1 && b_step <= 2 * breadth ? b_step : 0, calls = (long)blocks * used;
    const long a_pace = (PARTS * a_span + calls - 1) / calls, b_pace = (PARTS * b_span + calls - 1) / calls;

    for (int front = 0; front < length; front += DEPTH) {
        const int deep = min(length - front, DEPTH);
{% if complex %}
        const int copied = b_column == 2 ? breadth / WIDTH * WIDTH : 0;
#pragma unroll 1
        for (int k = 0; k < deep; k += 2)
#pragma unroll 1
            for (int j = 0; j < copied; j += WIDTH) {
                const {{ V }} z = vload{{ width }}(0, b + (front + k) * b_step + j);
                {{ V }} turned;
                turned.even = -z.odd, turned.odd = z.even;
                vstore{{ width }}(z, 0, PACKED(k, j));
                vstore{{ width }}(turned, 0, PACKED(k + 1, j));
            }
{% else %}
        const bool turns = b_column != 1 && b_step == 1 && deep >= WIDTH;
        const int copied = b_column == 1 || turns ? breadth / WIDTH * WIDTH : 0;
        if (turns) {
#pragma unroll 1
            for (int j = 0; j < copied; j += WIDTH)
#pragma unroll 1
                for (int near = 0; near < deep; near += WIDTH) {
                    // The last square may overlap the one before.
                    const int k = min(near, deep - WIDTH);
                    global const T *from = b + j * b_column + front + k;
{% for n in range(width) %}
                    const {{ V }} t0_{{ n }} = vload{{ width }}(0, from + {{ n }} * b_column);
                    PREFETCH(from + {{ n + width }} * b_column);
{% endfor %}
{# Dealing out the even and the odd lanes, once for each bit of the width, transposes a square. #}
{% set rounds = width.bit_length() - 1 %}
{% for r in range(rounds) %}
{% for n in range(width) %}
{% set half, pair = "even" if 2 * n < width else "odd", 2 * n % width %}
                    const {{ V }} t{{ r + 1 }}_{{ n }} = ({{ V }})(t{{ r }}_{{ pair }}.{{ half }}, t{{ r }}_{{ pair + 1 }}.{{ half }});
{% endfor %}
{% endfor %}
{% for n in range(width) %}
                    vstore{{ width }}(t{{ rounds }}_{{ n }}, 0, PACKED(k + {{ n }}, j));
{% endfor %}
                }
        } else {
            // Memory is faster when it reads several rows at once.
#pragma unroll 1
            for (int near = 0; near < deep; near += 8)
#pragma unroll 1
                for (int j = 0; j < copied; j += WIDTH)
#pragma unroll 8
                    for (int n = 0; n < 8; n++) {
                        const int k = min(near + n, deep - 1);
                        global const T *from = b + (front + k) * b_step + j;
                        PREFETCH(from + 8 * b_step);
                        vstore{{ width }}(vload{{ width }}(0, from), 0, PACKED(k, j));
                    }
        }
{% endif %}
#pragma unroll 1
        for (int near = 0; near < deep; near += 32)
#pragma unroll 1
            for (int j = copied; j < used * PANEL; j++) {
                {{ "global " if slot_bytes }}T *to = PACKED(0, j);
                if (j < breadth) {
                    for (int k = 0; k < 32; k += LINE)
                        PREFETCH(&B_PART(front + near + k + DEPTH, j));
#pragma unroll 4
                    for (int k = near; k < min(deep, near + 32); k++)
                        to[k * PANEL] = B_AT(front + k, j);
                } else if (!front) {
#pragma unroll 1
                    for (int k = near; k < min(deep, near + 32); k++)
                        to[k * PANEL] = 0;
                }
            }

        global const T *a_ahead = a + (front + DEPTH) * a_step, *b_ahead = b + (front + DEPTH) * b_step;
        for (int row = 0; row < height && !(upper && top + row >= left + breadth); row += BLOCK) {
            const int tall = min(height - row, BLOCK);
{% for i in range(block) %}
            global const T *a{{ i }} = a + (row + min({{ i }}, tall - 1)) * a_row + front * a_step;
{% endfor %}
            a_ahead = short_rows ? a0 + 2 * BLOCK * a_row : a_ahead;
{% if packs_a %}
{% set run = 4 if block <= 4 else 8 if block <= 8 else 16 %}
            // Neighbouring rows move as one vector, whose spare lanes the next step overwrites.
            const int whole = PARTS == 1 && a_row == 1 && row + {{ run }} <= height ? deep : 0;
#pragma unroll 1
            for (int k = 0; k < whole; k++) {
                PREFETCH(a0 + k * a_inner + 2 * LINE);
                vstore{{ run }}(vload{{ run }}(0, a0 + k * a_inner), 0, packed_a + k * BLOCK);
            }
#pragma unroll 1
            for (int k = whole; k < deep; k++) {
{% for i in range(block) %}
                packed_a[k * BLOCK + {{ i }}] = a{{ i }}[{{ "(k >> 1) * a_inner + (k & 1)" if complex else "k * a_inner" }}];
{% endfor %}
            }
{% endif %}
            for (int p = upper ? max(top + row - left, 0L) / PANEL : 0; p < used; p++) {
                global T *corner = c + row * c_row + p * PANEL;
{% for i in range(block) if prefetch %}
{% for at in range(0, vectors * width, line) %}
                __builtin_prefetch(corner + {{ i }} * c_row + {{ at }}, 1, 3);
{% endfor %}
{% endfor %}
                if (a_step == 1 && !short_rows)
#pragma unroll 1
                    for (int k = p * LINE; k < deep; k += used * LINE) {
{% for i in range(block) %}
                        PREFETCH(a{{ i }} + k + (row + BLOCK < height ? BLOCK * a_row : DEPTH - row * a_row));
{% endfor %}
                    }
                {{ V }} {% for i in range(block) %}{% for v in range(vectors) %}{{ ", " if i or v }}s{{ i }}_{{ v }} = 0{% endfor %}{% endfor %};
                {{ "global " if slot_bytes }}const T *panel = PACKED(0, p * PANEL);
#pragma unroll 1
                for (long k = 0, at = 0; k < deep; k += PARTS, at += a_inner) {
                    PREFETCH(a_ahead);
                    PREFETCH(b_ahead);
                    a_ahead += a_pace, b_ahead += b_pace;
{% for half in range(2 if complex else 1) %}
                    {
{% for v in range(vectors) %}
                        const {{ V }} b{{ v }} = vload{{ width }}({{ v + half * vectors }}, panel + k * PANEL);
{% endfor %}
{% for i in range(block) %}
                        const {{ V }} x{{ i }} = {{ "packed_a[(k + %d) * BLOCK + %d]" % (half, i) if packs_a else "a%d[at + %d]" % (i, half) }};
{% for v in range(vectors) %}
                        s{{ i }}_{{ v }} = MULTIPLY_ADD(x{{ i }}, b{{ v }}, s{{ i }}_{{ v }});
{% endfor %}
{% endfor %}
                    }
{% endfor %}
                }

                const bool adds = subtract || front > 0;
                const T sign = subtract ? -1 : 1;
                // What runs past the end of a row lands on later rows, before their own sums do.
                const bool may_spill = !adds && c_row == breadth && used == 1 && (height - row - BLOCK) * breadth >= PANEL;
                const bool is_whole = tall == BLOCK && (p + 1) * PANEL <= breadth;
{% for test in ("if (is_whole && adds)", "} else if (is_whole || may_spill)") %}
{% set reads = loop.first %}
                {{ test }} {
{% for i in range(block) %}
{% for v in range(vectors) %}
{% set before = "vload%d(%d, corner)" % (width, v) if reads else "(%s)0" % V %}
                    vstore{{ width }}(MULTIPLY_ADD(s{{ i }}_{{ v }}, ({{ V }})sign, {{ before }}), {{ v }}, corner);
{% endfor %}
                    corner += c_row;
{% endfor %}
{% endfor %}
                } else {
                    T sums[BLOCK * PANEL];
{% for i in range(block) %}
{% for v in range(vectors) %}
                    vstore{{ width }}(s{{ i }}_{{ v }} * sign, {{ i * vectors + v }}, sums);
{% endfor %}
{% endfor %}
                    const int wide = min(breadth - p * PANEL, PANEL);
#pragma unroll 1
                    for (int i = 0; i < tall; i++) {
                        global T *to = corner + i * c_row;
                        int j = 0;
#pragma unroll 1
                        for (; j + WIDTH <= wide; j += WIDTH)
                            vstore{{ width }}(vload{{ width }}(0, sums + i * PANEL + j) + (adds ? vload{{ width }}(0, to + j) : ({{ V }})0), 0, to + j);
#pragma unroll 1
                        for (; j < wide; j++)
                            to[j] = sums[i * PANEL + j] + (adds ? to[j] : 0);
                    }
                }
            }
        }
    }
{% if slot_bytes %}
{{ workspace.leave() }}
{% endif %}
}
