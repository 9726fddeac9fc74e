{# One work-item makes a tile. It packs DEPTH rows of B into panels that stay in the outer caches.
   Sums of BLOCK x PANEL live in registers, and A is read where it lies, unless it `packs_a`. #}
{% import "workspace.cl" as workspace %}
{% set V = syntax.vector(syntax.scalar_type(dtype), width) %}
{% set line = 64 * syntax.parts(dtype) | length // dtype.itemsize %}
{% set complex = dtype.kind == "c" %}
#define WIDTH {{ width }}
#define BLOCK {{ block }}
#define PANEL {{ vectors * width }}
#define PANELS {{ panels }}
#define DEPTH {{ depth }}
#define PARTS {{ 2 if complex else 1 }}
#define LINE {{ line }}
// Into the second-level cache, so as not to evict the rows of A.
#define PREFETCH(pointer) {{ "__builtin_prefetch(pointer, 0, 2)" if prefetch else "" }}
{% include "matmul/operands.cl" %}
{
{% include "matmul/tile.cl" %}
{% if slot_bytes %}
{{ workspace.take("T", "packed_b", slot_bytes) }}
{% else %}
    T packed_b[PANELS * DEPTH * PANEL] __attribute__((aligned(64)));
{% endif %}
{% if packs_a %}
    T packed_a[DEPTH * BLOCK] __attribute__((aligned(64)));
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
                vstore{{ width }}(z, 0, packed_b + (j / PANEL * DEPTH + k) * PANEL + j % PANEL);
                vstore{{ width }}(turned, 0, packed_b + (j / PANEL * DEPTH + k + 1) * PANEL + j % PANEL);
            }
{% else %}
        const int copied = b_column == 1 ? breadth / WIDTH * WIDTH : 0;
#pragma unroll 1
        for (int k = 0; k < deep; k++)
#pragma unroll 1
            for (int j = 0; j < copied; j += WIDTH) {
                global const T *from = b + (front + k) * b_step + j;
                PREFETCH(from + 8 * b_step);
                vstore{{ width }}(vload{{ width }}(0, from), 0, packed_b + (j / PANEL * DEPTH + k) * PANEL + j % PANEL);
            }
{% endif %}
#pragma unroll 1
        for (int near = 0; near < deep; near += 32)
#pragma unroll 1
            for (int j = copied; j < used * PANEL; j++) {
                {{ "global " if slot_bytes }}T *to = packed_b + j / PANEL * DEPTH * PANEL + j % PANEL;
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
        for (int row = 0; row < height; row += BLOCK) {
            const int tall = min(height - row, BLOCK);
{% for i in range(block) %}
            global const T *a{{ i }} = a + (row + min({{ i }}, tall - 1)) * a_row + front * a_step;
{% endfor %}
            a_ahead = short_rows ? a0 + 2 * BLOCK * a_row : a_ahead;
{% if packs_a %}
#pragma unroll 1
            for (int k = 0; k < deep; k++) {
{% for i in range(block) %}
                packed_a[k * BLOCK + {{ i }}] = a{{ i }}[{{ "(k >> 1) * a_inner + (k & 1)" if complex else "k * a_inner" }}];
{% endfor %}
            }
{% endif %}
            for (int p = upper ? max(top + row - left, 0L) / PANEL : 0; p < used; p++) {
                global T *corner = c + row * c_row + p * PANEL;
{% for i in range(block) %}
{% for at in range(0, vectors * width, line) %}
                PREFETCH(corner + {{ i }} * c_row + {{ at }});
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
                {{ "global " if slot_bytes }}const T *panel = packed_b + p * DEPTH * PANEL;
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
                if (may_spill || (tall == BLOCK && (p + 1) * PANEL <= breadth)) {
{% for i in range(block) %}
{% for v in range(vectors) %}
                    s{{ i }}_{{ v }} = s{{ i }}_{{ v }} * sign + (adds ? vload{{ width }}({{ v }}, corner + {{ i }} * c_row) : ({{ V }})0);
                    vstore{{ width }}(s{{ i }}_{{ v }}, {{ v }}, corner + {{ i }} * c_row);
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
