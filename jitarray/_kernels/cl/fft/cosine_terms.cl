{# Between the cosine terms of planes of `height` by 2 `middle` real numbers, and the spectrum of the
   same planes in Makhoul's order, read as complex numbers. Rows p and height - p go together, and
   so do the spectrum's columns k and middle - k.

   `across` and `down` hold the roots of unity of order 8 middle and 4 height, and `turns` the
   factors of untangle.cl. The first row and column of the terms have factors of their own. #}
{% include "fft/rows.cl" %}
{% include "fft/falling.cl" %}
{% include "fft/untangled.cl" %}

INLINE Complex times_i(Complex a) { return make(-a.im, a.re); }

// Terms k and n - k of a row make one complex number. There is no term n, and term 0 takes `first`.
{% if back %}
INLINE Complex read_terms(global const Real *row, long n, long k, int step, long count, Real scale, Real first)
{
    if (k == 0)
        return make((Lanes)(row[0] * scale * first), 0);
    const Lanes rising = load_reals(row + (step > 0 ? k : n - k), count);
    const Lanes falling = load_falling(row + (step > 0 ? n - k : k), count);
    return step > 0 ? make(rising * scale, falling * -scale) : make(falling * scale, rising * -scale);
}
{% else %}
INLINE void write_terms(global Real *row, long n, long k, int step, long count, Real scale, Real first, Complex value)
{
    if (k)
        store_reals(row + n - k, -step, count, value.im * -scale);
    store_reals(row + k, step, count, value.re * (k ? scale : scale * first));
}
{% endif %}

{% set real = syntax.scalar_type(dtype) %}
{% set sides = [("low", 1), ("high", -1)] %}
{% set terms, spectrum = ("const Real", "Number") if back else ("Real", "const Number") %}
VECTORIZED kernel void cosine_terms(
    global {{ terms }} *terms, const long offset, const long pitch, global {{ spectrum }} *spectrum,
    global const Number *across, global const Number *down, global const Number *turns,
    const long height, const long middle, const {{ real }} scale, const {{ real }} first_row,
    const {{ real }} first_column, const long rows, const long length)
{
    const long n = 2 * middle, kept = height / 2 + 1;
    EACH_PIECE(rows, length) {
        const long plane = kept > 1 ? row / kept : row, p = row - plane * kept, q = p ? height - p : 0, top = plane * height;
        global {{ terms }} *terms_p = terms + offset + (top + p) * pitch, *terms_q = terms + offset + (top + q) * pitch;
        global {{ spectrum }} *spectrum_p = spectrum + (top + p) * middle, *spectrum_q = spectrum + (top + q) * middle;
        const Complex tilt = splat(down[p]);
        const Real scale_p = p ? scale : scale * first_row;
        // The first piece of a row takes column 0 as well.
        for (int edge = k == 0; edge >= (k >= middle / 2); edge--) {
            const long low = edge ? 0 : k + 1, high = middle - low, count = edge ? 1 : middle / 2 - k;
            const long low_at = low, high_at = low ? high : 0;
            const Complex turn = edge ? splat((Number)(0, -1)) : load(turns + k, 1, count);
{% if back %}
{% for side, step in sides %}
            Complex {{ side }}_p, {{ side }}_q;
            {
                const Complex root = conjugated(load(across + {{ side }}, {{ step }}, count));
                const Complex upper = read_terms(terms_p, n, {{ side }}, {{ step }}, count, scale_p, first_column);
                const Complex lower = p ? times_i(read_terms(terms_q, n, {{ side }}, {{ step }}, count, scale, first_column)) : splat((Number)0);
                {{ side }}_p = product(product(minus(upper, lower), conjugated(tilt)), root);
                {{ side }}_q = product(product(plus(upper, lower), tilt), root);
            }
{% endfor %}
            untangle(&low_p, &high_q, conjugated(turn));
            untangle(&low_q, &high_p, conjugated(turn));
{% for side, step in sides[::-1] %}
            if (p != q)
                store(spectrum_q + {{ side }}_at, {{ step }}, count, {{ side }}_q);
            store(spectrum_p + {{ side }}_at, {{ step }}, count, {{ side }}_p);
{% endfor %}
{% else %}
{% for side, step in sides %}
            Complex {{ side }}_p = load(spectrum_p + {{ side }}_at, {{ step }}, count), {{ side }}_q = load(spectrum_q + {{ side }}_at, {{ step }}, count);
{% endfor %}
            untangle(&low_p, &high_q, turn);
            untangle(&low_q, &high_p, turn);
{% for side, step in sides %}
            {
                const Complex root = load(across + {{ side }}, {{ step }}, count);
                const Complex upper = product(product({{ side }}_p, root), tilt);
                const Complex lower = product(product({{ side }}_q, root), conjugated(tilt));
                if (p != q)
                    write_terms(terms_q, n, {{ side }}, {{ step }}, count, scale, first_column, times_i(minus(upper, lower)));
                write_terms(terms_p, n, {{ side }}, {{ step }}, count, scale_p, first_column, plus(upper, lower));
            }
{% endfor %}
{% endif %}
        }
    }
}
