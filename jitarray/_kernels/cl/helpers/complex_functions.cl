// Complex exponentials, logarithms and trigonometry, with the standard's special cases.
// COMPLEX holds two vectors of type T.

// factor * exp(x), where exp(x) alone may overflow.
static T times_exp(T factor, T x)
{
    MASK large = x > (T)80;
    T root = exp(large ? x * (T)0.5f : x);
    return large ? factor * root * root : factor * root;
}

static COMPLEX c_exp(COMPLEX z)
{
    T re = times_exp(cosine(z.im), z.re), im = times_exp(sine(z.im), z.re);
    MASK no_angle = isinf(z.re) & !isfinite(z.im);
    re = no_angle ? fmax(z.re, (T)0) : re;
    im = no_angle & (z.re < (T)0) ? (T)0 : im;
    return c_make(re, z.im == (T)0 ? z.im : im);
}

static COMPLEX c_exp2(COMPLEX z)
{
    return c_exp(c_make(z.re * (T)LN2, z.im * (T)LN2));
}

static COMPLEX c_expm1(COMPLEX z)
{
    COMPLEX w = c_exp(z);
    T s = sine(z.im * (T)0.5f);
    T near = expm1(z.re) * cosine(z.im) - (T)2 * s * s + (T)0;
    return c_make(fabs(z.re) < (T)1 ? near : w.re - (T)1, w.im);
}

static T c_log_abs(COMPLEX z)
{
    T scale = c_safe_scale(z), size = hypot(z.re * scale, z.im * scale);
    // Near the unit circle, rounding the modulus would lose the logarithm's leading digits.
    T major = c_larger_part(z), minor = fmin(fabs(z.re), fabs(z.im));
    T near = (T)0.5f * log1p((major - (T)1) * (major + (T)1) + minor * minor);
    return (size > (T)0.75f) & (size < (T)1.5f) ? near : log(size) - log(scale);
}

static COMPLEX c_log(COMPLEX z)
{
    return c_make(c_log_abs(z), atan2(z.im, z.re));
}

static COMPLEX c_log1p(COMPLEX z)
{
    COMPLEX w = c_log(c_make((T)1 + z.re, z.im));
    T near = (T)0.5f * log1p(z.re * ((T)2 + z.re) + z.im * z.im);
    return c_make(c_larger_part(z) < (T)0.5f ? near : w.re, w.im);
}

static COMPLEX c_log2(COMPLEX z)
{
    return c_scale(c_log(z), (T)LOG2E);
}

static COMPLEX c_log10(COMPLEX z)
{
    return c_scale(c_log(z), (T)LOG10E);
}

static COMPLEX c_pow(COMPLEX a, COMPLEX b)
{
    // Small whole exponents multiply, as in NumPy, so that 1j ** 2 is exactly -1.
    MASK whole = (b.im == (T)0) & (b.re == rint(b.re)) & (fabs(b.re) < (T)100);
    MASK exponent = convert_MASK(whole ? fabs(b.re) : (T)0), started = (MASK)0;
    COMPLEX product = c_make((T)1, (T)0), base = a;
    while (any(exponent != (MASK)0)) {
        MASK odd = (exponent & (MASK)1) != (MASK)0;
        product = c_choose(odd, c_choose(started, c_multiply(product, base), base), product);
        started |= odd;
        base = c_multiply(base, base);
        exponent >>= (MASK)1;
    }
    product = c_choose(b.re < (T)0, c_reciprocal(product), product);
    COMPLEX power = c_choose(whole, product, c_exp(c_multiply(b, c_log(a))));
    T of_zero = b.re > (T)0 ? (T)0 : (T)NAN;
    // A square keeps the signs of its zeros, as the operation that stands in for this one does.
    MASK plain = c_iszero(b) | (whole & (b.re == (T)2));
    return c_choose(c_iszero(a) & ~plain, c_make(of_zero, of_zero), power);
}

static T times_cosh(T factor, T x)
{
    return fabs(x) > (T)80 ? times_exp(factor, fabs(x) - (T)1) * (exp((T)1) * (T)0.5f)
                           : factor * cosh(x);
}

static T times_sinh(T factor, T x)
{
    return fabs(x) > (T)80 ? times_cosh(factor, x) * copysign((T)1, x) : factor * sinh(x);
}

static COMPLEX c_cosh(COMPLEX z)
{
    T re = times_cosh(cosine(z.im), z.re), im = times_sinh(sine(z.im), z.re);
    re = isinf(z.re) & !isfinite(z.im) ? (T)INFINITY : re;
    im = (z.re == (T)0) & !isfinite(z.im) ? (T)0 : im;
    return c_make(re, z.im == (T)0 ? z.im * copysign((T)1, z.re) : im);
}

static COMPLEX c_sinh(COMPLEX z)
{
    T re = times_sinh(cosine(z.im), z.re), im = times_cosh(sine(z.im), z.re);
    re = (isinf(z.re) | (z.re == (T)0)) & !isfinite(z.im) ? z.re : re;
    return c_make(re, z.im == (T)0 ? z.im : im);
}

// Kahan's formula. Past 20 the real part rounds to 1, and the formula would overflow.
static COMPLEX c_tanh(COMPLEX z)
{
    T t = tangent(z.im), s = sinh(z.re), beta = (T)1 + t * t, divisor = (T)1 + beta * s * s;
    COMPLEX near = c_make(beta * sqrt((T)1 + s * s) * s / divisor, t / divisor);
    COMPLEX far = c_make(copysign((T)1, z.re), (T)4 * t / beta * exp((T)-2 * fabs(z.re)));
    COMPLEX w = c_choose((fabs(z.re) > (T)20) & isfinite(z.im), far, near);
    w = c_choose(isinf(z.re), c_make(far.re, copysign((T)0, z.im)), w);
    return c_make(z.re == (T)0 ? z.re : w.re, z.im == (T)0 ? z.im : w.im);
}

static COMPLEX c_swap(COMPLEX z)
{
    return c_make(z.im, z.re);
}

static COMPLEX c_cos(COMPLEX z)
{
    return c_cosh(c_make(-z.im, z.re));
}

static COMPLEX c_sin(COMPLEX z)
{
    return c_swap(c_sinh(c_swap(z)));
}

static COMPLEX c_tan(COMPLEX z)
{
    return c_swap(c_tanh(c_swap(z)));
}

// Where 1 vanishes beside z, the inverse functions take their limiting forms.
static MASK c_is_far(COMPLEX z)
{
    return c_larger_part(z) > (T)(1 / EPSILON);
}

// Kahan's formulas for asin and acos are in terms of sqrt(1 - z) and sqrt(1 + z).
static T c_asin_height(COMPLEX z, COMPLEX below, COMPLEX above)
{
    T near = asinh(below.re * above.im - below.im * above.re);
    return copysign(c_is_far(z) ? c_log_abs(z) + (T)LN2 : near, z.im);
}

static COMPLEX c_asin(COMPLEX z)
{
    COMPLEX below = c_sqrt(c_make((T)1 - z.re, -z.im)), above = c_sqrt(c_make((T)1 + z.re, z.im));
    T re = atan2(z.re, c_is_far(z) ? fabs(z.im) : below.re * above.re - below.im * above.im);
    return c_make(z.re == (T)0 ? z.re : re, c_asin_height(z, below, above));
}

static COMPLEX c_acos(COMPLEX z)
{
    COMPLEX below = c_sqrt(c_make((T)1 - z.re, -z.im)), above = c_sqrt(c_make((T)1 + z.re, z.im));
    T re = c_is_far(z) ? atan2(fabs(z.im), z.re) : (T)2 * atan2(below.re, above.re);
    return c_make(z.re == (T)0 ? (T)PI_2 : re, -c_asin_height(z, below, above));
}

static COMPLEX c_asinh(COMPLEX z)
{
    return c_swap(c_asin(c_swap(z)));
}

static COMPLEX c_acosh(COMPLEX z)
{
    COMPLEX w = c_acos(z);
    return c_make(fabs(w.im), copysign(w.re, z.im));
}

static COMPLEX c_atanh(COMPLEX z)
{
    T x = fabs(z.re), y = fabs(z.im), gap = (T)1 - x;
    T re = (T)0.25f * log1p((T)4 * x / (gap * gap + y * y));
    T im = (T)0.5f * atan2((T)2 * y, gap * ((T)1 + x) - y * y);
    // Beside the pole, y * y may underflow.
    re = (x == (T)1) & (y < (T)EPSILON) ? (T)0.5f * ((T)LN2 - log(y)) : re;
    T size = hypot(x * (T)0.5f, y * (T)0.5f);
    re = c_is_far(z) ? (isinf(size) ? (T)0 : x * (T)0.25f / size / size) : re;
    im = (c_is_far(z) & ~c_isnan(z)) | isinf(y) ? (T)PI_2 : im;
    return c_make(x == (T)0 ? z.re : copysign(re, z.re), copysign(im, z.im));
}

static COMPLEX c_atan(COMPLEX z)
{
    return c_swap(c_atanh(c_swap(z)));
}
