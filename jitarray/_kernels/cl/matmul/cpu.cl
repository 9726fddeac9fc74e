{# One work-item makes a tile. It packs DEPTH rows of B into panels that stay in the outer
   caches, and BLOCK rows of A into the first-level one. Sums of BLOCK x PANEL live in registers. #}
{% import "workspace.cl" as workspace %}
{% set V = syntax.vector(syntax.scalar_type(dtype), width) %}
{% set line = 64 * syntax.parts(dtype) | length // dtype.itemsize %}
#define WIDTH {{ width }}
#define BLOCK {{ block }}
#define PANEL {{ vectors * width }}
#define PANELS {{ panels }}
#define DEPTH {{ depth }}
// Into the second-level cache, so as not to evict the block of A.
#define PREFETCH(pointer) {{ "__builtin_prefetch(pointer, 0, 2)" if prefetch else "" }}
// The block of A keeps the order that it has in memory, so that packing it copies vectors.
#define PACKED_A(row, k) packed_a[{{ "(row) * DEPTH + (k)" if a_along else "(k) * BLOCK + (row)" }}]
{% include "matmul/operands.cl" %}
{
{% include "matmul/tile.cl" %}
{% if slot_bytes %}
{{ workspace.take("T", "packed_b", slot_bytes) }}
{% else %}
    T packed_b[PANELS * DEPTH * PANEL] __attribute__((aligned(64)));
{% endif %}
    T packed_a[BLOCK * DEPTH] __attribute__((aligned(64)));
    const int used = (breadth + PANEL - 1) / PANEL;

    for (int front = 0; front < length; front += DEPTH) {
        const int deep = min(length - front, DEPTH);
        const int copied = {{ "0" if dtype.kind == "c" else "b_column == 1 ? breadth / PANEL : 0" }};
        for (int k = 0; k < deep; k++)
            for (int p = 0; p < copied; p++) {
                global const T *from = b + (front + k) * b_inner + p * PANEL;
                PREFETCH(from + 8 * b_inner);
{% for v in range(vectors) %}
                vstore{{ width }}(vload{{ width }}({{ v }}, from), {{ v }}, packed_b + (p * DEPTH + k) * PANEL);
{% endfor %}
            }
        for (int p = copied; p < used; p++)
            for (int k = 0; k < deep; k++)
#pragma unroll 4
                for (int j = 0; j < PANEL; j++)
                    packed_b[(p * DEPTH + k) * PANEL + j] = B_AT(front + k, min(p * PANEL + j, breadth - 1));

        for (int row = 0; row < height; row += BLOCK) {
            const int tall = min(height - row, BLOCK);
{% if a_along %}
            for (int i = 0; i < BLOCK; i++) {
                global const T *from = a + (row + min(i, tall - 1)) * a_row + front;
                int k = 0;
                for (; k + WIDTH <= deep; k += WIDTH)
                    vstore{{ width }}(vload{{ width }}(0, from + k), 0, &PACKED_A(i, k));
#pragma unroll 1
                for (; k < deep; k++)
                    PACKED_A(i, k) = from[k];
            }
{% else %}
            const int whole = {{ "0" if dtype.kind == "c" else "a_row == 1 && tall == BLOCK ? deep : 0" }};
            for (int k = 0; k < whole; k++) {
{% for i in range(0, block, 4) %}
{% set n = [4, block - i] | min %}
                vstore{{ n }}(vload{{ n }}(0, a + (front + k) * a_inner + row + {{ i }}), 0, &PACKED_A({{ i }}, k));
{% endfor %}
            }
            for (int k = whole; k < deep; k++)
                for (int i = 0; i < BLOCK; i++)
                    PACKED_A(i, k) = A_AT(row + min(i, tall - 1), front + k);
{% endif %}
            for (int p = upper ? max(top + row - left, 0L) / PANEL : 0; p < used; p++) {
                global T *corner = c + row * c_row + p * PANEL;
{% for i in range(block) %}
{% for at in range(0, vectors * width, line) %}
                PREFETCH(corner + {{ i }} * c_row + {{ at }});
{% endfor %}
{% if a_along %}
                for (int k = p * {{ line }}; k < deep; k += used * {{ line }})
                    PREFETCH(a + (row + BLOCK + {{ i }}) * a_row + front + k);
{% endif %}
{% endfor %}
                {{ V }} {% for i in range(block) %}{% for v in range(vectors) %}{{ ", " if i or v }}s{{ i }}_{{ v }} = 0{% endfor %}{% endfor %};
                {{ "global " if slot_bytes }}const T *panel = packed_b + p * DEPTH * PANEL;
#pragma unroll 4
                for (long k = 0; k < deep; k++) {
{% for v in range(vectors) %}
                    const {{ V }} b{{ v }} = vload{{ width }}({{ v }}, panel + k * PANEL);
{% endfor %}
{% for i in range(block) %}
{% for v in range(vectors) %}
                    s{{ i }}_{{ v }} = MULTIPLY_ADD(({{ V }})PACKED_A({{ i }}, k), b{{ v }}, s{{ i }}_{{ v }});
{% endfor %}
{% endfor %}
                }

                const bool adds = subtract || front > 0;
                const T sign = subtract ? -1 : 1;
                if (tall == BLOCK && (p + 1) * PANEL <= breadth) {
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
                    for (int i = 0; i < tall; i++)
#pragma unroll 1
                        for (int j = 0; j < min(breadth - p * PANEL, PANEL); j++)
                            corner[i * c_row + j] = sums[i * PANEL + j] + (adds ? corner[i * c_row + j] : 0);
                }
            }
        }
    }
{% if slot_bytes %}
{{ workspace.leave() }}
{% endif %}
}
