{# What the kernels that hold a panel's rows in registers share. They define PLACES, a power of two
   that is at least the number of rows. #}
{% include "linalg/solver_packs.cl" %}
{% include "linalg/reflector.cl" %}

#define PANEL {{ panel }}
// The numbers in one wide access. Rows start at whole cache lines.
#define WIDE {{ 16 // dtype.itemsize }}
typedef union { uint4 bits; Number numbers[WIDE]; } Wide;

// Of two keys the greater has the larger number or, if they agree to 36 bits, the earlier place.
static ulong key_of(Number a, int place)
{
    const Real size = pivot_size(a);
    const ulong bits = {{ "as_ulong(size) << 1" if syntax.scalar_type(dtype) == "double" else "(ulong)as_uint(size) << 32" }};
    return (bits | (2 * PLACES - 1)) - place - (size == 0 ? PLACES : 0);
}

// A pivot, ready to divide many numbers that are no larger. Complex ones go by Smith's method.
typedef struct { Number turn; Real scale, size, inverse; } Divisor;

static Divisor divisor_of(Number pivot)
{
    Divisor d;
    d.scale = unit_scale(larger_part(pivot));
    const Real re = real_part(pivot) * d.scale, im = imag_part(pivot) * d.scale;
{% if dtype.kind == "c" %}
    const bool wide = fabs(re) >= fabs(im);
    const Real major = wide ? re : im, minor = wide ? im : re, ratio = minor / major;
    d.turn = wide ? number(1, -ratio) : number(ratio, -1);
    d.size = fma(minor, ratio, major);
{% else %}
    d.turn = 1;
    d.size = re;
{% endif %}
    d.inverse = 1 / d.size;
    return d;
}

// The correction makes a quotient exact if it can be.
static Number divided(Number a, Divisor d)
{
    const Number top = times(d.turn, a * d.scale), guess = top * d.inverse;
    return fma(fma(guess, (Number)-d.size, top), (Number)d.inverse, guess);
}
