{# Parts the spectra of paired columns, keeps the upper half of each, which decides the rest, and
   applies the twiddles for the transform along the rows. #}
{% include "fft/rows.cl" %}

{% include "fft/twiddle.cl" %}

VECTORIZED kernel void part_columns(
    global const Number *input, global Number *output, global const Number *twiddles, const int bits,
    const long height, const long breadth, const long rows, const long length)
{
    const Real one_half = 0.5f;
    EACH_PIECE(rows, length) {
        const long kept = height / 2 + 1, p = row % kept;
        global const Number *from = input + row / kept * height * length + k;
        const Complex a = scaled(load(from + p * length, 1, left), one_half, one_half);
        const Complex b = scaled(load(from + (p ? height - p : 0) * length, 1, left), one_half, -one_half);
        const Complex first = plus(a, b), second = make(a.im - b.im, b.re - a.re);
        const Twiddles factors = twiddles_of(twiddles, bits, breadth, p);
        global Number *to = output + row * breadth + k;
        store(to, 1, left, product(first, twiddles_from(factors, k, left)));
        store(to + length, 1, left - 1, product(second, twiddles_from(factors, k + length, left - 1)));
    }
}
