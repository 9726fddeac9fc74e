{# Multiplies the first `filled` places of each row by factors, and zeroes the others. Each factor
   serves `inner` places. A sign of -1 conjugates the input or the output. `real_start` says that
   each row's first result is real, so that its imaginary part is only rounding error. #}
{% include "fft/rows.cl" %}

{% set real = syntax.scalar_type(dtype) %}
INLINE Complex factors_at(global const Number *factors, long k, long inner, long count)
{
    if (inner == 1)
        return load(factors + k, 1, count);
    long index = k / inner, q = k % inner;
    Spread z;
    z.all = splat(factors[index]);
    if (q + WIDTH > inner) {
        for (int t = 0; t < min(count, (long)WIDTH); t++) {
            set_lane(&z, t, factors[index]);
            if (++q == inner) {
                q = 0;
                index++;
            }
        }
    }
    return z.all;
}

VECTORIZED kernel void modulate(
    global const Number *input, const long offset, const long pitch, global Number *output,
    global const Number *factors, const long filled, const long inner,
    const {{ real }} input_sign, const {{ real }} output_sign, const {{ real }} scale,
    const int real_start, const long rows, const long length)
{
    EACH_PIECE(rows, length) {
        Complex value = splat((Number)0);
        if (k < filled) {
            value = scaled(load(input + offset + row * pitch + k, 1, filled - k), 1, input_sign);
            value = product(value, factors_at(factors, k, inner, filled - k));
        }
        store(output + row * length + k, 1, left, scaled(value, scale, scale * output_sign));
        if (real_start && k == 0)
            ((global Real *)(output + row * length))[1] = 0;
    }
}
