// The logistic function, entropies, and the modified Bessel functions.

static T special_expit(T x)
{
    T small = exp(-fabs(x));
    return (x < 0 ? small : (T)1) / (1 + small);
}

// log(x / y). The caller gives x - y, which holds the digits that the ratio loses near 1.
static T log_ratio(T x, T y, T difference)
{
    T ratio = x / y;
    T result = (ratio > 0.5f) & (ratio < 2) ? log1p(difference / y) : log(ratio);
    MASK extreme = (x > 0) & (y > 0) & ((ratio < SMALLEST) | isinf(ratio));
    return any(extreme) ? (extreme ? log(x) - log(y) : result) : result;
}

static T special_logit(T p)
{
    return log_ratio(p, 1 - p, 2 * p - 1);
}

static T special_xlogy(T x, T y)
{
    return (x == 0) & !isnan(y) ? (T)0 : x * log(y);
}

static T special_xlog1py(T x, T y)
{
    return (x == 0) & !isnan(y) ? (T)0 : x * log1p(y);
}

static T special_entr(T x)
{
    return x < 0 ? (T)-INFINITY : (x == 0 ? (T)0 : -x * log(x));
}

static T special_rel_entr(T x, T y)
{
    T edge = (x == 0) & (y >= 0) ? (T)0 : (T)INFINITY;
    return isunordered(x, y) ? x + y : ((x > 0) & (y > 0) ? x * log_ratio(x, y, x - y) : edge);
}

// i0 or i1 from its fits, which meet at 8. The first lacks the scaling and the second has it.
static T bessel_plain(T size, T near, T far)
{
    return size < 8 ? near : times_exp(far / sqrt(size), size);
}

static T bessel_scaled(T size, T near, T far)
{
    return size < 8 ? near * exp(-size) : far / sqrt(size);
}

static T special_i0(T x)
{
    return bessel_plain(fabs(x), fit_i0(x * x), fit_i0_tail(1 / fabs(x)));
}

static T special_i0e(T x)
{
    return bessel_scaled(fabs(x), fit_i0(x * x), fit_i0_tail(1 / fabs(x)));
}

static T special_i1(T x)
{
    T y = bessel_plain(fabs(x), fabs(x) * fit_i1(x * x), fit_i1_tail(1 / fabs(x)));
    return x < 0 ? -y : y;
}

static T special_i1e(T x)
{
    T y = bessel_scaled(fabs(x), fabs(x) * fit_i1(x * x), fit_i1_tail(1 / fabs(x)));
    return x < 0 ? -y : y;
}
