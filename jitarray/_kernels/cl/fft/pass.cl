{# One pass of Stockham's method, from the shape (outer, length, rest, inner) to the shape
   (outer, rest, length, inner):

       output[o, p, k, q] = w^(p k) * sum over j of input[o, j, p, q] * w^(rest j k)

   where w is the root of unity of order length * rest. A line is one (o, p, q), and a work-group
   takes neighbouring lines. If rest is 1, input and output may be the same. A `sign` of -1
   conjugates both, which gives the inverse. #}
{% set real = syntax.scalar_type(dtype) %}
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
VECTORIZED kernel void fft_pass(
    global const Number *input, const long offset, const long pitch, global Number *output,
    const long lines, const int length, const long rest, const long inner, const int shift,
    const ulong radices, global const Number *roots, global const int *places,
    global const Number *twiddles, const int bits, const {{ real }} sign, const {{ real }} scale
    {{- workspace.parameters if slot_bytes | default(0) }})
