{# Between the spectrum of 2 * `middle` real numbers and that of the same memory read as complex
   numbers. Both ways, places k and middle - k come from the same two. `sign` is -1 for the way
   back. `turns` holds -i w^k from k = 1 on. #}
{% include "fft/rows.cl" %}

{% include "fft/untangle_pair.cl" %}

{% set real = syntax.scalar_type(dtype) %}
VECTORIZED kernel void untangle(
    global const Number *input, const long offset, const long pitch, global Number *output,
    global const Number *turns, const long middle, const {{ real }} sign, const {{ real }} scale,
    const long rows, const long length)
{
    const bool forward = sign > 0;
    const Real factor = forward ? scale / 2 : scale;
    EACH_PIECE(rows, length) {
        global const Number *from = input + offset + row * pitch;
        global Number *to = output + row * (middle + forward);
        if (k == 0) {
            const Real a = from[0].x * scale, b = (forward ? from[0].y : from[middle].x) * scale;
            to[0] = (Number)(a + b, forward ? 0 : a - b);
            if (forward)
                to[middle] = (Number)(a - b, 0);
        }
        const long count = middle / 2 - k, low = k + 1, high = middle - low;
        Complex a = load(from + low, 1, count), b = load(from + high, -1, count);
        untangle_pair(&a, &b, load(turns + k, 1, count), factor, sign);
        store(to + high, -1, count, b);
        store(to + low, 1, count, a);
    }
}
