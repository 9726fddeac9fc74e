{# What the product kernels share. Strides and sizes count real numbers: a complex product is a
   real one with twice the columns and twice the inner length, in which each element of B stands
   for the block [[re, im], [-im, re]]. The rows of C are contiguous. #}
typedef {{ syntax.scalar_type(dtype) }} T;
#define MULTIPLY_ADD(a, b, c) {{ "fma(a, b, c)" if dtype.kind in "fc" else "((a) * (b) + (c))" }}
{% if dtype.kind == "c" %}
#define A_AT(row, k) a[(row) * a_row + ((k) >> 1) * a_inner + ((k) & 1)]
#define B_PART(k, column) b[((k) >> 1) * b_inner + ((column) >> 1) * b_column + (((k) ^ (column)) & 1)]
#define B_SIGNED(k, column, part) ((part) * ((k) & ~(column) & 1 ? -1 : 1))
{% else %}
#define A_AT(row, k) a[(row) * a_row + (k) * a_inner]
#define B_PART(k, column) b[(k) * b_inner + (column) * b_column]
#define B_SIGNED(k, column, part) (part)
{% endif %}
#define B_AT(k, column) B_SIGNED(k, column, B_PART(k, column))

__attribute__((reqd_work_group_size({{ group }}, 1, 1)))
kernel void matmul(
    global const T *a, const long a_offset, const long a_batch, const long a_row, const long a_inner,
    global const T *b, const long b_offset, const long b_batch, const long b_inner, const long b_column,
    global T *c, const long c_offset, const long c_batch, const long c_row,
    const long count, const long rows, const long columns, const long inner,
    const long slice, const long slices, const long tile_rows, const long tile_columns,
    const int subtract, const int upper{{ workspace.parameters if slot_bytes | default(0) }}
    {{- ", global const T *centre, const long centre_offset" if centres | default(0) }})
