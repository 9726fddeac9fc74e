{# A work-item transforms WIDTH lines, one in each lane, in a tile that stays in its cache. #}
{% include "fft/lanes.cl" %}

{% include "fft/twiddle.cl" %}

typedef Spread *Tile;
INLINE Complex fetch(Tile tile, int at) { return tile[at].all; }
INLINE void put(Tile tile, int at, Complex value) { tile[at].all = value; }

{% include "fft/stages.cl" %}

{% set rounds = width.bit_length() - 1 %}
INLINE void transpose(Lanes *square)
{
{% for k in range(width) %}
    const Lanes v0_{{ k }} = square[{{ k }}];
{% endfor %}
{% for round in range(rounds) %}
{% for k in range(width) %}
{% set half, pair = "even" if 2 * k < width else "odd", 2 * k % width %}
    const Lanes v{{ round + 1 }}_{{ k }} = (Lanes)(v{{ round }}_{{ pair }}.{{ half }}, v{{ round }}_{{ pair + 1 }}.{{ half }});
{% endfor %}
{% endfor %}
{% for k in range(width) %}
    square[{{ k }}] = v{{ rounds }}_{{ k }};
{% endfor %}
}

{% include "fft/pass.cl" %}
{
    Spread tile[{{ capacity }}];
    const long first = get_group_id(0) * (long)WIDTH, columns = rest * inner;
    const int used = min(lines - first, (long)WIDTH);
    input += offset;

    if (first % columns + WIDTH <= columns) {
        global const Number *from = input + first / columns * pitch + first % columns;
        for (int j = 0; j < length; j++)
            put(tile, j, scaled(load_all(from + j * columns), 1, sign));
    } else if (columns == 1 && 2 * length >= WIDTH) {
        // Whole rows, taken as real numbers in squares. The last square may overlap another.
        for (int start = 0; start < length; start += WIDTH / 2) {
            const int j = min(start, length - WIDTH / 2);
            Lanes square[WIDTH];
{% for t in range(width) %}
            square[{{ t }}] = vload{{ width }}(0, (global const Real *)(input + (first + min({{ t }}, used - 1)) * pitch + j));
{% endfor %}
            transpose(square);
{% for k in range(width // 2) %}
            put(tile, j + {{ k }}, make(square[{{ 2 * k }}], square[{{ 2 * k + 1 }}] * sign));
{% endfor %}
        }
    } else {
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
            put(tile, j, make(re, im * sign));
        }
    }

    transform_tile(tile, length, 0, radices, roots);

    if (first % inner + WIDTH <= inner) {
        global Number *to = output + first / inner * length * inner + first % inner;
        const Twiddles rows = twiddles_of(twiddles, bits, length, first / inner % rest);
        for (int k = 0; k < length; k++) {
            Complex value = fetch(tile, places[k]);
            if (rest > 1)
                value = product(value, splat(twiddle(rows, k)));
            store_all(to + k * inner, scaled(value, scale, scale * sign));
        }
    } else if (inner == 1 && length >= WIDTH) {
        const long first_p = first % rest;
        for (int start = 0; start < length; start += WIDTH) {
            const int k = min(start, length - WIDTH);
            Lanes re[WIDTH], im[WIDTH];
{% for part in ("re", "im") %}
{% for t in range(width) %}
            {{ part }}[{{ t }}] = tile[places[k + {{ t }}]].all.{{ part }};
{% endfor %}
            transpose({{ part }});
{% endfor %}
            long p = first_p;
            for (int t = 0; t < used; t++, p = p + 1 < rest ? p + 1 : 0) {
                Complex value = make(re[t], im[t]);
                if (rest > 1)
                    value = product(value, twiddles_from(twiddles_of(twiddles, bits, length, p), k, WIDTH));
                store_all(output + (first + t) * length + k, scaled(value, scale, scale * sign));
            }
        }
    } else {
        // The lanes fall into runs that share their twiddles and lie side by side in the output.
        long row = first / inner, q = first % inner, p = row % rest;
        for (int t = 0; t < used; row++, q = 0, p = p + 1 < rest ? p + 1 : 0) {
            const int run = min(inner - q, (long)(used - t));
            const Twiddles rows = twiddles_of(twiddles, bits, length, p);
            for (int k = 0; k < length; k++) {
                global Number *to = output + (row * length + k) * inner + q;
                const Number factor = rest > 1 ? twiddle(rows, k) : (Number)(1, 0);
                for (int i = 0; i < run; i++) {
                    const Number value = lane(tile + places[k], t + i);
                    to[i] = (rest > 1 ? times(value, factor) : value) * (Number)(scale, scale * sign);
                }
            }
            t += run;
        }
    }
}
