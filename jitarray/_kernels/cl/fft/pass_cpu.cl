{# A work-item transforms 2^shift lines in a tile that stays in its cache. The tile has a part for
   each WIDTH lines, with one line in each lane. Several parts make each visit to a page count. #}
{% import "workspace.cl" as workspace %}
{% include "fft/lanes.cl" %}

{% include "fft/twiddle.cl" %}

{% include "fft/tile_cpu.cl" %}

// Whole rows, taken as real numbers in squares. The last square may overlap another.
INLINE void load_rows(Tile part, global const Number *from, long pitch, int used, int length, Real sign)
{
    for (int start = 0; start < length; start += WIDTH / 2) {
        const int j = min(start, length - WIDTH / 2);
        if (start % WIDTH == 0)
            for (int t = 0; t < WIDTH; t++)
                fetch_ahead(from + (WIDTH + t) * pitch + j);
        Lanes square[WIDTH];
{% for t in range(width) %}
        square[{{ t }}] = vload{{ width }}(0, (global const Real *)(from + min({{ t }}, used - 1) * pitch + j));
{% endfor %}
        transpose(square);
{% for k in range(width // 2) %}
        put(part, j + {{ k }}, make(square[{{ 2 * k }}], square[{{ 2 * k + 1 }}] * sign));
{% endfor %}
    }
}

INLINE void load_scattered(
    Tile part, global const Number *input, long pitch, long columns, long first, int used, int length, Real sign)
{
    long starts[WIDTH];
    for (int t = 0; t < WIDTH; t++) {
        const long line = first + min(t, used - 1);
        starts[t] = line / columns * pitch + line % columns;
    }
    for (int j = 0; j < length; j++) {
{% for t in range(width) %}
        const Number x{{ t }} = input[starts[{{ t }}] + j * columns];
{% endfor %}
        const Lanes re = (Lanes)(x{{ range(width) | join(".x, x") }}.x);
        const Lanes im = (Lanes)(x{{ range(width) | join(".y, x") }}.y);
        put(part, j, make(re, im * sign));
    }
}

{% include "fft/pass.cl" %}
{
{% if slot_bytes %}
{{ workspace.take("Spread", "tile", slot_bytes) }}
{% else %}
    Spread tile[{{ capacity }}];
{% endif %}
    // The spare place in each part keeps them from competing for the same cache sets.
    const int size = length + 1;
    const long begin = (long)get_group_id(0) << shift, end = min(lines, begin + (1L << shift));
    const long columns = rest * inner;
    input += offset;

    // Each step fills as many parts as lie side by side in memory, or else one.
    for (long first = begin; first < end;) {
        Tile part = tile + (first - begin) / WIDTH * size;
        const int used = min(end - first, (long)WIDTH);
        const int parts = min(end - first, columns - first % columns) / WIDTH;
        if (parts) {
            global const Number *from = input + first / columns * pitch + first % columns;
            for (int j = 0; j < length; j++, from += columns) {
                for (int i = 0; i < parts; i++) {
                    fetch_ahead(from + AHEAD * columns + i * WIDTH);
                    put(part, i * size + j, scaled(load_all(from + i * WIDTH), 1, sign));
                }
            }
        } else if (columns == 1 && 2 * length >= WIDTH) {
            load_rows(part, input + first * pitch, pitch, used, length, sign);
        } else {
            load_scattered(part, input, pitch, columns, first, used, length, sign);
        }
        first += max(parts, 1) * WIDTH;
    }

    for (int i = 0; i * WIDTH < end - begin; i++)
        transform_tile(tile + i * size, length, 0, radices, roots);

    for (long first = begin; first < end;) {
        Tile part = tile + (first - begin) / WIDTH * size;
        long row = first / inner, q = first % inner, p = row % rest;
        const int used = min(end - first, (long)WIDTH), parts = min(end - first, inner - q) / WIDTH;
        if (parts) {
            global Number *to = output + row * length * inner + q;
            const Twiddles rows = twiddles_of(twiddles, bits, length, p);
            for (int k = 0; k < length; k++, to += inner) {
                const Complex factor = splat(rest > 1 ? twiddle(rows, k) : (Number)1);
                for (int i = 0; i < parts; i++) {
                    const Complex value = fetch(part, i * size + places[k]);
                    fetch_ahead(to + AHEAD * inner + i * WIDTH);
                    store_all(to + i * WIDTH, scaled(rest > 1 ? product(value, factor) : value, scale, scale * sign));
                }
            }
        } else if (inner == 1 && length >= WIDTH) {
            for (int start = 0; start < length; start += WIDTH) {
                const int k = min(start, length - WIDTH);
                Lanes re[WIDTH], im[WIDTH];
{% for side in ("re", "im") %}
{% for t in range(width) %}
                {{ side }}[{{ t }}] = part[places[k + {{ t }}]].all.{{ side }};
{% endfor %}
                transpose({{ side }});
{% endfor %}
                for (long t = 0, own = p; t < used; t++, own = own + 1 < rest ? own + 1 : 0) {
                    Complex value = make(re[t], im[t]);
                    if (rest > 1)
                        value = product(value, twiddles_from(twiddles_of(twiddles, bits, length, own), k, WIDTH));
                    global Number *to = output + (first + t) * length + k;
                    fetch_ahead(to + WIDTH * length);
                    store_all(to, scaled(value, scale, scale * sign));
                }
            }
        } else {
            // The lanes fall into runs that share their twiddles and lie side by side in the output.
            for (int t = 0; t < used; row++, q = 0, p = p + 1 < rest ? p + 1 : 0) {
                const int run = min(inner - q, (long)(used - t));
                const Twiddles rows = twiddles_of(twiddles, bits, length, p);
                for (int k = 0; k < length; k++) {
                    global Number *to = output + (row * length + k) * inner + q;
                    const Number factor = rest > 1 ? twiddle(rows, k) : (Number)1;
                    for (int i = 0; i < run; i++) {
                        const Tile from = part + places[k];
                        const Number value = (Number)(from->part[0][t + i], from->part[1][t + i]);
                        const Number turned = rest > 1 ? times(value, factor) : value;
                        to[i] = (Number)(turned.x * scale, fma(turned.y, scale * sign, (Real)0));
                    }
                }
                t += run;
            }
        }
        first += max(parts, 1) * WIDTH;
    }
{% if slot_bytes %}
{{ workspace.leave() }}
{% endif %}
}
