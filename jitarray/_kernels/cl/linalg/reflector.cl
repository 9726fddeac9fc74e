{# Householder reflectors in LAPACK's convention: H = I - tau v v^H with v[0] = 1, such that
   H^H x = (beta, 0, ..., 0) with a real beta. Include number.cl and group.cl first. #}
typedef struct {
    Number tau;
    // v[i] = factor * x[i] for i > 0.
    Number factor;
    Real beta;
} Reflector;

// A sum of squares above this has lost nothing to underflow.
#define SAFE_SQUARE (REAL_SMALLEST / REAL_EPSILON / REAL_EPSILON)
// Brings the squares of a tiny column, even a subnormal one, into range.
#define MAGNIFIER {{ "0x1p90f" if syntax.scalar_type(dtype) == "float" else "0x1p600" }}
// For products with a column whose norm isn't known yet, in a matrix whose norm is not far above 1.
// If this brings the column's norm to 1 or more, they lose no more to underflow than its reflector's.
#define BOOST {{ "0x1p40f" if syntax.scalar_type(dtype) == "float" else "0x1p460" }}

// From x[0] and the sum of squares of the rest. x must not be zero, and its squares must be in
// range: scale it by `unit_scale` if in doubt.
static Reflector reflector_from(Number first, Real squares)
{
    Reflector h;
    h.beta = -copysign(sqrt(squared_modulus(first) + squares), real_part(first));
    h.tau = (number(h.beta, 0) - first) / h.beta;
    h.factor = over(number(1, 0), first - number(h.beta, 0));
    return h;
}

// A normal power of two that brings `size` near 1.
static Real unit_scale(Real size)
{
    return ldexp((Real)1, -ilogb(fmin(fmax(size, REAL_SMALLEST), 1 / REAL_SMALLEST)));
}

static Real larger_part(Number a) { return fmax(fabs(real_part(a)), fabs(imag_part(a))); }

// Overwrites x[0] with beta and x[i * step] with v[i], and returns tau, which is 0 if x already
// has that form. The whole group calls it, once x is visible to all, and then sees the result.
static Number make_reflector(global Number *x, long step, int length, local Number *scratch)
{
    const Number first = x[0];
    Real largest = 0, squares = 0;
    EACH(i, 1, length)
        largest = fmax(largest, larger_part(x[i * step]));
    largest = group_max(largest, scratch);
    const Real scale = unit_scale(fmax(largest, larger_part(first)));
    EACH(i, 1, length)
        squares += squared_modulus(x[i * step] * scale);
    squares = real_part(group_sum(number(squares, 0), scratch));
    const bool needed = largest != 0 || squares != 0 || imag_part(first) != 0;
    const Reflector h = reflector_from(first * scale, squares);
    SYNC();
    EACH(i, 0, needed ? length : 0)
        x[i * step] = i ? times(x[i * step] * scale, h.factor) : number(h.beta / scale, 0);
    SYNC();
    return needed ? h.tau : number(0, 0);
}
