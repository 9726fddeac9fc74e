{# Makhoul's order, in which a cosine transform is a Fourier transform of the same size: along both
   axes of each plane, the even places rise and then the odd ones fall. A row has `length` pairs.
   Odd columns are multiplied by `column_sign`, and odd rows by `row_sign`. #}
{% include "fft/rows.cl" %}
{% include "fft/falling.cl" %}

{% set real = syntax.scalar_type(dtype) %}
VECTORIZED kernel void cosine_order(
    global const Real *input, const long offset, const long pitch, global Real *output,
    const long height, const int back, const {{ real }} row_sign, const {{ real }} column_sign,
    const long rows, const long length)
{
    const long n = 2 * length;
    EACH_PIECE(rows, length) {
        const long r = height > 1 ? row % height : 0, moved = row - r + (r % 2 ? height - 1 - r / 2 : r / 2);
        const Real even = r % 2 ? row_sign : 1, odd = even * column_sign;
        if (back) {
            global const Real *from = input + offset + moved * pitch;
            const Complex pairs = make(load_reals(from + k, left) * even, load_falling(from + n - 1 - k, left) * odd);
            store((global Number *)(output + row * n) + k, 1, left, pairs);
        } else {
            const Complex pairs = load((global const Number *)(input + offset + row * pitch) + k, 1, left);
            store_reals(output + moved * n + k, 1, left, pairs.re * even);
            store_reals(output + moved * n + n - 1 - k, -1, left, pairs.im * odd);
        }
    }
}
