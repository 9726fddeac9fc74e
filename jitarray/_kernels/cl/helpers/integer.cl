// Integer operations with NumPy's results where C leaves them undefined.
// T is the vector type, UNSIGNED its unsigned twin, MASK the result of comparing two.

static T unsigned_quotient(T a, T b)
{
    MASK zero = b == (T)0;
    return zero ? (T)0 : a / (zero ? (T)1 : b);
}

static T unsigned_remainder(T a, T b)
{
    return a % (b == (T)0 ? (T)1 : b);
}

// Dividing the minimum by -1 traps on x86, as dividing by zero does.
static T safe_divisor(T b)
{
    return (b == (T)0) | (b == (T)-1) ? (T)1 : b;
}

static T signed_quotient(T a, T b)
{
    T divisor = safe_divisor(b);
    T quotient = a / divisor;
    // A true comparison is -1, which turns truncation into flooring.
    quotient += (quotient * divisor != a) & ((a ^ divisor) < (T)0);
    quotient = b == (T)-1 ? as_T(-as_UNSIGNED(a)) : quotient;
    return b == (T)0 ? (T)0 : quotient;
}

static T signed_remainder(T a, T b)
{
    T divisor = safe_divisor(b);
    T rest = a % divisor;
    return rest + ((rest != (T)0) & ((rest ^ divisor) < (T)0) ? divisor : (T)0);
}

static T integer_power(T a, T b)
{
    UNSIGNED result = (UNSIGNED)1, base = as_UNSIGNED(a), exponent = as_UNSIGNED(b);
    while (any(exponent != (UNSIGNED)0)) {
        result = (exponent & (UNSIGNED)1) != (UNSIGNED)0 ? result * base : result;
        base *= base;
        exponent >>= (UNSIGNED)1;
    }
    return as_T(result);
}

// OpenCL takes a shift count modulo the width.
static T shift_left(T a, T b)
{
    return as_UNSIGNED(b) < (UNSIGNED)BITS ? as_T(as_UNSIGNED(a) << as_UNSIGNED(b)) : (T)0;
}

static T unsigned_shift_right(T a, T b)
{
    return b < (T)BITS ? a >> b : (T)0;
}

static T signed_shift_right(T a, T b)
{
    return a >> as_T(min(as_UNSIGNED(b), (UNSIGNED)(BITS - 1)));
}

static T common_divisor(T x, T y)
{
    UNSIGNED a = abs(x), b = abs(y);
    while (any(b != (UNSIGNED)0)) {
        MASK done = b == (UNSIGNED)0;
        UNSIGNED rest = a % (done ? (UNSIGNED)1 : b);
        a = done ? a : b;
        b = rest;
    }
    return as_T(a);
}

static T common_multiple(T x, T y)
{
    UNSIGNED divisor = as_UNSIGNED(common_divisor(x, y));
    return as_T(abs(x) / (divisor == (UNSIGNED)0 ? (UNSIGNED)1 : divisor) * abs(y));
}
