{# For a few rows by a large matrix with contiguous rows, which would take longer to pack than to
   multiply. One work-item sweeps along STEPS rows of B at a time, and fetches the next ones
   meanwhile. Between sweeps its sums wait in the cache. They are those of cpu.cl, bit for bit. #}
{% set V = syntax.vector(syntax.scalar_type(dtype), width) %}
#define WIDTH {{ width }}
#define BLOCK {{ block }}
#define PANEL {{ vectors * width }}
#define DEPTH {{ depth }}
#define STEPS 16
#define PREFETCH(pointer) {{ "__builtin_prefetch(pointer, 0, 2)" if prefetch else "" }}
{% include "matmul/operands.cl" %}
{
{% include "matmul/tile.cl" %}
    T sums[{{ room }}] __attribute__((aligned(64))), factors[STEPS * BLOCK];
    const int used = (breadth + PANEL - 1) / PANEL, pitch = used * PANEL;
    // The last panel overlaps the one before, or the tile before, by this many columns.
    const int overlap = pitch - breadth;
    const T sign = subtract ? -1 : 1;

    for (int front = 0; front < length; front += DEPTH) {
        const int end = min(length, front + DEPTH);
        for (int near = front; near < end; near += STEPS) {
            const int deep = min(end - near, STEPS);
            for (int row = 0; row < height; row += BLOCK) {
#pragma unroll 1
                for (int k = 0; k < deep; k++) {
{% for i in range(block) %}
                    factors[k * BLOCK + {{ i }}] = A_AT(min(row + {{ i }}, height - 1), near + k);
{% endfor %}
                }
                // Each block of rows fetches its share of the next steps.
                const int blocks = (height + BLOCK - 1) / BLOCK, share = (STEPS + blocks - 1) / blocks;
#pragma unroll 1
                for (int j = 0; j < pitch; j += PANEL) {
                    global const T *from = b + near * b_inner + min(j, breadth - PANEL);
                    T *kept = sums + row * pitch + j;
#pragma unroll 1
                    for (int k = 0; k < share; k++) {
{% for at in range(0, vectors * width, 64 // dtype.itemsize) %}
                        PREFETCH(from + (STEPS + row / BLOCK * share + k) * b_inner + {{ at }});
{% endfor %}
                    }
{% for i in range(block) %}
{% for v in range(vectors) %}
                    {{ V }} s{{ i }}_{{ v }} = near > front ? vload{{ width }}({{ v }}, kept + {{ i }} * pitch) : ({{ V }})0;
{% endfor %}
{% endfor %}
#pragma unroll 1
                    for (int k = 0; k < deep; k++, from += b_inner) {
{% for v in range(vectors) %}
                        const {{ V }} b{{ v }} = vload{{ width }}({{ v }}, from);
{% endfor %}
{% for i in range(block) %}
{% for v in range(vectors) %}
                        s{{ i }}_{{ v }} = MULTIPLY_ADD(({{ V }})factors[k * BLOCK + {{ i }}], b{{ v }}, s{{ i }}_{{ v }});
{% endfor %}
{% endfor %}
                    }
{% for i in range(block) %}
{% for v in range(vectors) %}
                    vstore{{ width }}(s{{ i }}_{{ v }}, {{ v }}, kept + {{ i }} * pitch);
{% endfor %}
{% endfor %}
                }
            }
        }
        const bool adds = subtract || front > 0;
        for (int row = 0; row < height; row++) {
            global T *to = c + row * c_row;
            const T *kept = sums + row * pitch;
            int j = 0;
#pragma unroll 1
            for (; j < pitch - PANEL; j += WIDTH)
                vstore{{ width }}(vload{{ width }}(0, kept + j) * sign + (adds ? vload{{ width }}(0, to + j) : ({{ V }})0), 0, to + j);
#pragma unroll 1
            for (; j < breadth; j++)
                to[j] = kept[j + overlap] * sign + (adds ? to[j] : 0);
        }
    }
}
