{# Vectors for a CPU's kernels that stream through memory. A line is a column of the matrix, or
   as long as one. Zeros pad it to `end`, a multiple of LANES, so that no loop has a tail. #}
{% set group = 1 %}
{% include "linalg/householder_columns.cl" %}
#define EACH_LANES(i, start) for (long i = (start); i < end; i += LANES)

// Sums of conj(a) b.
typedef struct { Lanes re, im; } Dot;

static Dot dot_plus(Lanes a, Lanes b, Dot sum)
{
    sum.re = fma(a, b, sum.re);
{% if dtype.kind == "c" %}
    sum.im = fma(a, swapped(b), sum.im);
{% endif %}
    return sum;
}

static Number dot_total(Dot sum)
{
    const Lanes signs = (Lanes)({{ (["1, -1"] * (width // 2)) | join(", ") }});
    return number(sum_parts(sum.re), sum_parts(sum.im * signs));
}

// The sum of `count` vectors that lie `step` apart.
static Lanes gathered(global const Number *x, long step, int count)
{
    Lanes sum = 0;
    for (int k = 0; k < count; k++)
        sum += load_lanes(x + k * step);
    return sum;
}

static void clear(global Number *x, int start, int stop)
{
    for (int i = start; i < stop; i++)
        x[i] = 0;
}

static void copy_line(global const Number *x, global Number *target, int start, int end)
{
    EACH_LANES(i, start)
        store_lanes(load_lanes(x + i), target + i);
}
