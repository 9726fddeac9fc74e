{# Puts half a spectrum in order. Place (p, c) of the input holds frequency p + c * height, for p
   up to height / 2, and its conjugate is the frequency as far from the other end. A row here is
   one c, and the two sides of a multiple of `height`. #}
{% include "fft/rows.cl" %}

VECTORIZED kernel void unfold(
    global const Number *input, global Number *output, const long height, const long breadth,
    const long rows, const long length)
{
    const long columns = breadth / 2 + 1, frequencies = height * breadth / 2 + 1;
    EACH_PIECE(rows, length) {
        const long signal = row / columns, c = row % columns;
        global const Number *from = input + (signal * length + k) * breadth;
        global Number *to = output + signal * frequencies + c * height;
        store(to + k, 1, left, load(from + c, breadth, left));
        const int skip = k == 0;
        const long count = min(left, (long)WIDTH) - skip;
        if (c > 0)
            store(to - k - skip, -1, count, conjugated(load(from + (skip + 1) * breadth - c, breadth, count)));
    }
}
