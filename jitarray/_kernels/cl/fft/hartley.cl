{# The Hartley transform of an odd number of real values, from half their spectrum: the real part
   minus the imaginary part. #}
{% include "fft/rows.cl" %}

VECTORIZED kernel void hartley(
    global const Number *input, const long offset, const long pitch, global Real *output,
    const long n, const long rows, const long length)
{
    EACH_PIECE(rows, length) {
        global const Number *from = input + offset + row * pitch;
        global Real *to = output + row * n;
        if (k == 0)
            to[0] = from[0].x;
        const long count = n / 2 - k;
        const Complex value = load(from + k + 1, 1, count);
        store_reals(to + k + 1, 1, count, value.re - value.im);
        store_reals(to + n - k - 1, -1, count, value.re + value.im);
    }
}
