// The error function, the normal distribution, and their inverses.

// exp(factor * x^2) for a factor that is a power of two. The rounding of x^2 is put back.
static T exp_square(T x, T factor)
{
    x = fabs(x) > (T)64 ? (T)64 : x;
    return exp(factor * (x * x)) * (1 + factor * product_error(x, x));
}

static T positive_erfcx(T x)
{
    return fit_erfcx(isinf(x) ? (T)1 : x / (x + 4)) / (x + 0.5f);
}

static T special_erfcx(T x)
{
    T right = positive_erfcx(fabs(x));
    return any(x < 0) ? (x < 0 ? 2 * exp_square(x, (T)1) - right : right) : right;
}

static T special_erfc(T x)
{
    T tail = positive_erfcx(fabs(x)) * exp_square(x, (T)-1);
    return fabs(x) < 0.5f ? 1 - x * fit_erf(x * x) : (x < 0 ? 2 - tail : tail);
}

static T special_erf(T x)
{
    T tail = positive_erfcx(fabs(x)) * exp(-x * x);
    return fabs(x) < 1 ? x * fit_erf(x * x) : copysign(1 - tail, x);
}

// The normal distribution's mass beyond |x|, over exp(-x^2 / 2).
static T scaled_normal_tail(T x)
{
    return x == 0 ? (T)0.5f : 0.5f * positive_erfcx(fabs(x) * SQRT1_2);
}

static T special_ndtr(T x)
{
    T tail = scaled_normal_tail(x) * exp_square(x, (T)-0.5f);
    return x > 0 ? 1 - tail : tail;
}

static T special_log_ndtr(T x)
{
    T scaled = scaled_normal_tail(x), tail = scaled * exp_square(x, (T)-0.5f);
    return x > 0 ? copysign(log1p(-tail), (T)-1) : log(scaled) - 0.5f * x * x;
}

// erfinv(x). The caller gives 1 - x^2, which holds the digits that x loses near 1.
static T inverse_erf(T x, T gap)
{
    T w = -log(gap), y = x * fit_erfinv(w);
    if (any(w > 6))
        y = w > 6 ? copysign(isinf(w) ? w : sqrt(w) * fit_erfinv_tail(log(w)), x) : y;
    return y;
}

static T special_erfinv(T x)
{
    return x == 0 ? (T)0 : inverse_erf(x, (1 - x) * (1 + x));
}

static T special_ndtri(T p)
{
    return SQRT2 * inverse_erf(2 * p - 1, 4 * p * (1 - p));
}
