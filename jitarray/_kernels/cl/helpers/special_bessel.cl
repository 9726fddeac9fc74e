// The Bessel functions J, Y and K of orders 0 and 1. Near 0 they are polynomials and a logarithm.

// J, or Y if `second`, for x >= 4. The phase's shift is applied to sin(x) and cos(x), so x is never
// rounded.
static T bessel_wave(T x, T real, T imag, int order, int second)
{
    T s = sine(x), c = cosine(x), along = order ? s - c : c + s, across = order ? -(c + s) : s - c;
    T wave = second ? real * across + imag * along : real * along - imag * across;
    return wave / (sqrt(x) * sqrt((T)PI));
}

static T wave0(T x, int second)
{
    return bessel_wave(x, fit_wave0_real(1 / x), fit_wave0_imag(1 / x), 0, second);
}

static T wave1(T x, int second)
{
    return bessel_wave(x, fit_wave1_real(1 / x), fit_wave1_imag(1 / x), 1, second);
}

static T near_j0(T x)
{
    return mul_add(x * x, fit_j0(x * x), (T)1);
}

static T special_j0(T x)
{
    return fabs(x) < 4 ? near_j0(x) : wave0(fabs(x), 0);
}

static T special_j1(T x)
{
    T far = wave1(fabs(x), 0);
    return fabs(x) < 4 ? x * fit_j1(x * x) : (x < 0 ? -far : far);
}

static T special_y0(T x)
{
    return x < 4 ? mul_add(log(x) / PI_2, near_j0(x), fit_y0(x * x)) : wave0(x, 1);
}

static T special_y1(T x)
{
    T near = x * mul_add(log(x) / PI_2, fit_j1(x * x), fit_y1(x * x)) - (1 / PI_2) / x;
    return x == 0 ? (T)-INFINITY : (x < 4 ? near : wave1(x, 1));
}

static T near_k0(T x)
{
    return fit_k0(x * x) - log(x) * fit_i0(x * x);
}

static T near_k1(T x)
{
    return x == 0 ? (T)INFINITY : x * mul_add(log(x), fit_i1(x * x), fit_k1(x * x)) + 1 / x;
}

static T far_k0e(T x)
{
    return fit_k0_tail(1 / sqrt(x)) / sqrt(x);
}

static T far_k1e(T x)
{
    return fit_k1_tail(1 / sqrt(x)) / sqrt(x);
}

static T special_k0(T x)
{
    return x < 1 ? near_k0(x) : far_k0e(x) * exp(-x);
}

static T special_k0e(T x)
{
    return x < 1 ? near_k0(x) * exp(x) : far_k0e(x);
}

static T special_k1(T x)
{
    return x < 1 ? near_k1(x) : far_k1e(x) * exp(-x);
}

static T special_k1e(T x)
{
    return x < 1 ? near_k1(x) * exp(x) : far_k1e(x);
}
