{# Reads each real row as a `height` by `breadth` matrix, and makes its first `length` columns the
   real parts, and the others, padded with zeros, the imaginary parts. #}
{% include "fft/rows.cl" %}

VECTORIZED kernel void pair_columns(
    global const Real *input, const long offset, const long pitch, global Number *output,
    const long height, const long breadth, const long rows, const long length)
{
    EACH_PIECE(rows, length) {
        global const Real *from = input + offset + row / height * pitch + row % height * breadth + k;
        const Lanes re = load_reals(from, left), im = load_reals(from + length, breadth - length - k);
        store(output + row * length + k, 1, left, make(re, im));
    }
}
