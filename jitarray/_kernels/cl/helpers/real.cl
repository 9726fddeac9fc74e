// Real functions that OpenCL lacks, or defines differently from the standard.
// T is the vector type and MASK the result of comparing two.

// OpenCL's sign(NaN) is 0.
static T real_sign(T x)
{
    return x == (T)0 ? (T)0 : (isnan(x) ? x : copysign((T)1, x));
}

// Between the two zeros, Rusticl's nextafter gives the first.
static T next_toward(T x, T y)
{
    return x == y ? y : nextafter(x, y);
}

// Converting a value out of range is undefined. Every device gives x86's answer here.
static LONG to_signed(T x)
{
    return convert_LONG(fabs(x) < (T)0x1p63f ? x : (T)-0x1p63f);
}

static ULONG to_unsigned(T x)
{
    MASK high = x >= (T)0x1p63f;
    return as_ULONG(to_signed(high ? x - (T)0x1p64f : x));
}

static T floor_remainder(T a, T b)
{
    T rest = fmod(a, b);
    rest = (rest != (T)0) & ((rest < (T)0) != (b < (T)0)) ? rest + b : rest;
    return rest == (T)0 ? copysign((T)0, b) : rest;
}

// floor(a / b) is wrong when the quotient rounds up to an integer, so go by the exact remainder.
static T floor_divide(T a, T b)
{
    T plain = a / b, rest = fmod(a, b);
    T quotient = (a - rest) / b;
    quotient = (rest != (T)0) & ((rest < (T)0) != (b < (T)0)) ? quotient - (T)1 : quotient;
    T whole = floor(quotient);
    whole = quotient - whole > (T)0.5f ? whole + (T)1 : whole;
    // With an infinity the standard asks for the plain quotient, where NumPy gives NaN or -1.
    return isfinite(plain) & isfinite(b) ? copysign(whole, plain) : plain;
}

static T cube(T x)
{
    return x * x * x;
}

static T fourth_power(T x)
{
    return (x * x) * (x * x);
}

// Unlike sqrt, pow gives +inf for -inf, and +0 for -0.
static T half_power(T x)
{
    return isinf(x) | (x == (T)0) ? fabs(x) : sqrt(x);
}

// Gives the bits of the kernels for fixed exponents, which run when the exponent is known early.
static T real_power(T x, T y)
{
    T result = pow(x, y);
    result = y == (T)2 ? x * x : result;
    result = y == (T)3 ? cube(x) : result;
    result = y == (T)4 ? fourth_power(x) : result;
    if (any((y == (T)0.5f) | (y == (T)-1)))
        result = y == (T)0.5f ? half_power(x) : (y == (T)-1 ? (T)1 / x : result);
    return result;
}

static T logaddexp(T a, T b)
{
    T gap = a == b ? (T)0 : fabs(a - b);
    return (a > b ? a : b) + log1p(exp(-gap));
}

static T logaddexp2(T a, T b)
{
    T gap = a == b ? (T)0 : fabs(a - b);
    return (a > b ? a : b) + (gap == (T)0 ? (T)1 : log1p(exp2(-gap)) * (T)LOG2E);
}

// On PoCL one huge lane spoils the others in sin, cos and tan. So the lanes that need the long
// argument reduction get a call of their own, and no result depends on its neighbours.
static MASK is_far_angle(T x)
{
    return !(fabs(x) < (T)0x1p23f);
}

static T sine(T x)
{
    MASK far = is_far_angle(x);
    T near = sin(far ? (T)0 : x);
    return any(far) ? (far ? sin(far ? x : (T)0x1p23f) : near) : near;
}

static T cosine(T x)
{
    MASK far = is_far_angle(x);
    // Intel's cos can give less than 1 for a tiny x.
    T near = x * x < (T)(EPSILON / 4) ? (T)1 : cos(far ? (T)0 : x);
    return any(far) ? (far ? cos(far ? x : (T)0x1p23f) : near) : near;
}

static T tangent(T x)
{
    MASK far = is_far_angle(x);
    T near = tan(far ? (T)0 : x);
    return any(far) ? (far ? tan(far ? x : (T)0x1p23f) : near) : near;
}

// The power of two that brings x near 1; 0 for zero, infinity and NaN.
static INT binary_exponent(T x)
{
    return ilogb((x != (T)0) & isfinite(x) ? x : (T)1);
}

// The inverse of that power of two, kept so that both it and its reciprocal are normal numbers.
static T unit_scale(T x)
{
    return clamp(ldexp((T)1, -binary_exponent(x)), (T)SMALLEST, (T)(1 / SMALLEST));
}
