{# A whole cosine or sine transform of type 2, or with `back` of type 3, along the middle axis of
   (outer, n, inner) real numbers. It is cosine_order.cl, an FFT and cosine_terms.cl within a tile,
   whose parts each hold WIDTH lines. Input and output may be the same. #}
{% import "workspace.cl" as workspace %}
{% set batch = 1 %}
{% include "fft/rows.cl" %}
{% include "fft/tile_cpu.cl" %}
{% include "fft/untangled.cl" %}

#define FETCH_LINE(at) {{ "__builtin_prefetch((global const char *)(at))" if prefetch else "(void)0" }}

typedef {{ "global " if slot_bytes }}Lanes *Reals;
typedef struct { int n, sine; global const int *places; } Layout;

// Where a part's real vectors hold sample j, and term j. The FFT leaves its results `scrambled`.
// With the real and imaginary parts swapped before and after, it is its own inverse.
INLINE int slot_of(Layout x, int j, bool is_term, bool scrambled)
{
    int at = j % 2 ? x.n - 1 - j / 2 : j / 2;
    if (is_term) {
        j = x.sine ? x.n - 1 - j : j;
        at = 2 * j < x.n ? 2 * j : 2 * j == x.n ? 1 : 2 * (x.n - j) + 1;
    }
    return scrambled ? (2 * x.places[at >> 1] + (at & 1)) ^ !is_term : at;
}

INLINE Lanes signed_sample(Layout x, int j, bool is_term, Lanes value)
{
    return x.sine & j & !is_term ? -value : value;
}

INLINE Complex swapped(Complex z) { return make(z.im, z.re); }

{% set real = syntax.scalar_type(dtype) %}
__attribute__((reqd_work_group_size(1, 1, 1)))
VECTORIZED kernel void cosine_lines(
    global const Real *input, const long offset, const long pitch, global Real *output,
    const long outer, const int n, const long inner, const long count, const int most_parts,
    const int back, const int sine, const {{ real }} scale, const {{ real }} first_factor,
    const ulong radices, global const Number *roots, global const int *places,
    global const Number *across, global const Number *turns
    {{- workspace.parameters if slot_bytes }})
{
{% if slot_bytes %}
{{ workspace.take("Spread", "tile", slot_bytes) }}
{% else %}
    Spread tile[{{ capacity }}];
{% endif %}
    const Layout layout = {n, sine, places};
    const int middle = n / 2, size = middle + 1;
    const long in_a_row = (inner + WIDTH - 1) / WIDTH, end = min(count, ((long)get_group_id(0) + 1) * most_parts);
    const Reals reals = (Reals)tile;

    for (long part = get_group_id(0) * most_parts; part < end;) {
        // Rows come a part at a time, and columns in as many as lie side by side.
        const int parts = inner == 1 ? 1 : min(end - part, in_a_row - part % in_a_row);
        const long row = inner == 1 ? part * WIDTH : part / in_a_row, column = part % in_a_row * WIDTH;
        const int used = min(outer - row, (long)WIDTH);
        global const Real *from = input + offset + row * pitch + column;
        global Real *to = output + row * n * inner + column;
        part += parts;

        for (int j = 0; j < (inner == 1 ? n : 0); j += WIDTH) {
            Lanes square[WIDTH];
{% for t in range(width) %}
            FETCH_LINE(from + (WIDTH + {{ t }}) * pitch + j);
            square[{{ t }}] = load_reals(from + min({{ t }}, used - 1) * pitch + j, n - j);
{% endfor %}
            transpose(square);
            for (int t = 0; t < min(WIDTH, n - j); t++)
                reals[slot_of(layout, j + t, back, false)] = signed_sample(layout, j + t, back, square[t]);
        }
        for (int j = 0; j < (inner == 1 ? 0 : n); j++, from += inner) {
            const int at = slot_of(layout, j, back, false);
            for (int i = 0; i < parts; i++) {
                FETCH_LINE(from + 2 * AHEAD * inner + i * WIDTH);
                reals[2 * i * size + at] = signed_sample(layout, j, back, load_reals(from + i * WIDTH, inner - column - i * WIDTH));
            }
        }

        // Terms k and n - k make one complex number, and so do terms 0 and `middle`.
        for (Tile own = tile; own < tile + parts * size; own += size) {
            const Real edge = scale * first_factor, halfway = 2 * scale * across[middle].x;
            if (back) {
                const Complex ends = fetch(own, 0);
                put(own, 0, make(ends.re * edge - ends.im * halfway, ends.re * edge + ends.im * halfway));
                for (int k = 1; 2 * k <= middle; k++) {
                    Complex low = conjugated(product(fetch(own, k), splat(across[k] * scale)));
                    Complex high = conjugated(product(fetch(own, middle - k), splat(across[middle - k] * scale)));
                    untangle(&low, &high, conjugated(splat(turns[k - 1])));
                    put(own, middle - k, swapped(high));
                    put(own, k, swapped(low));
                }
            }
            transform_tile(own, middle, 0, radices, roots);
            if (!back) {
                const Complex ends = fetch(own, 0);
                put(own, 0, make((ends.re + ends.im) * (2 * edge), (ends.re - ends.im) * halfway));
                for (int k = 1; 2 * k <= middle; k++) {
                    Complex low = fetch(own, places[k]), high = fetch(own, places[middle - k]);
                    untangle(&low, &high, splat(turns[k - 1]));
                    put(own, places[middle - k], conjugated(product(high, splat(across[middle - k] * scale))));
                    put(own, places[k], conjugated(product(low, splat(across[k] * scale))));
                }
            }
        }

        for (int j = 0; j < (inner == 1 ? n : 0); j += WIDTH) {
            Lanes square[WIDTH];
{% for t in range(width) %}
            square[{{ t }}] = signed_sample(layout, {{ t }}, !back, reals[slot_of(layout, min(j + {{ t }}, n - 1), !back, true)]);
{% endfor %}
            transpose(square);
            for (int t = 0; t < used; t++) {
                FETCH_LINE(to + (WIDTH + t) * (long)n + j);
                store_reals(to + t * (long)n + j, 1, n - j, square[t]);
            }
        }
        for (int j = 0; j < (inner == 1 ? 0 : n); j++, to += inner) {
            const int at = slot_of(layout, j, !back, true);
            for (int i = 0; i < parts; i++) {
                FETCH_LINE(to + 2 * AHEAD * inner + i * WIDTH);
                store_reals(to + i * WIDTH, 1, inner - column - i * WIDTH, signed_sample(layout, j, !back, reals[2 * i * size + at]));
            }
        }
    }
{% if slot_bytes %}
{{ workspace.leave() }}
{% endif %}
}
