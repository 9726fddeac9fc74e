// The special functions that SciPy defines for complex arguments.

static COMPLEX c_negative(COMPLEX z)
{
    return c_make(-z.re, -z.im);
}

static COMPLEX c_shift(COMPLEX z, T amount)
{
    return c_make(z.re + amount, z.im);
}

// z or -z, whichever has no negative real part.
static COMPLEX c_rightward(COMPLEX z)
{
    return c_choose(z.re < 0, c_negative(z), z);
}

// w exp(factor z^2) for a factor that is a power of two. The rounding of z^2 is put back.
static COMPLEX c_times_exp_square(COMPLEX w, COMPLEX z, T factor)
{
    T major = c_larger_part(z), minor = fmin(fabs(z.re), fabs(z.im));
    T large = major * major, small = minor * minor, gap = large - small, cross = z.re * z.im;
    T lost = (large - gap) - small + product_error(major, major) - product_error(minor, minor);
    T signed_factor = fabs(z.re) < fabs(z.im) ? -factor : factor, exponent = signed_factor * gap;
    COMPLEX rest = c_make(signed_factor * lost, 2 * factor * product_error(z.re, z.im));
    rest = c_choose(c_larger_part(rest) < 1, rest, c_make((T)0, (T)0));
    T angle = (z.re == 0) | (z.im == 0) ? (T)0 : 2 * factor * cross;
    w = c_multiply(c_multiply(w, c_exp(rest)), c_make(cosine(angle), sine(angle)));
    w = c_make(times_exp(w.re, exponent), w.im == 0 ? w.im : times_exp(w.im, exponent));
    return c_choose(exponent < -2000, c_make((T)0, (T)0), w);
}

// Weideman's rational approximation, for Re z >= 0.
static COMPLEX c_right_erfcx(COMPLEX z)
{
    COMPLEX r = c_reciprocal(c_shift(z, (T)5));
    COMPLEX series = fit_complex_erfcx(c_shift(c_scale(r, (T)10), (T)-1));
    COMPLEX w = c_multiply(r, c_shift(c_multiply(r, series), 1 / sqrt((T)PI)));
    return c_choose(isinf(c_larger_part(z)) & !c_isnan(z), c_make((T)0, (T)0), w);
}

static COMPLEX c_erfcx(COMPLEX z)
{
    COMPLEX w = c_right_erfcx(c_rightward(z));
    if (any(z.re < 0))
        w = c_choose(z.re < 0, c_subtract(c_times_exp_square(c_make((T)2, (T)0), z, (T)1), w), w);
    return w;
}

// erfc(z sqrt(factor)) at z or -z, whichever is on the right.
static COMPLEX c_right_erfc(COMPLEX z, T factor)
{
    COMPLEX right = c_rightward(z);
    COMPLEX w = c_times_exp_square(c_right_erfcx(c_scale(right, sqrt(factor))), z, -factor);
    return c_make(z.re == 0 ? (T)1 : w.re, (z.re == 0) & isinf(z.im) ? -z.im : w.im);
}

static COMPLEX c_erfc(COMPLEX z)
{
    COMPLEX w = c_right_erfc(z, (T)1);
    return c_choose(z.re < 0, c_make(2 - w.re, -w.im), w);
}

static COMPLEX c_erf(COMPLEX z)
{
    COMPLEX w = c_right_erfc(z, (T)1), square = c_multiply(z, z), sum = c_make((T)0, (T)0);
    w = c_choose(z.re < 0, c_shift(w, (T)-1), c_make(1 - w.re, -w.im));
    // Near 0 the difference from 1 cancels, and Taylor's series is short.
    MASK near = z.re * z.re + z.im * z.im < 0.25f;
    if (any(near)) {
        for (int k = BITS / 4; k >= 0; k--)
            sum = c_shift(c_scale(c_multiply(sum, square), -1 / (T)(k + 1)), 1 / (T)(2 * k + 1));
        w = c_choose(near, c_scale(c_multiply(z, sum), 2 / sqrt((T)PI)), w);
    }
    return w;
}

static COMPLEX c_ndtr(COMPLEX z)
{
    COMPLEX tail = c_scale(c_right_erfc(z, (T)0.5f), (T)0.5f);
    return c_choose(z.re < 0, tail, c_make(1 - tail.re, -tail.im));
}

// The principal value.
static COMPLEX c_log_ndtr(COMPLEX z)
{
    COMPLEX scaled = c_scale(c_right_erfcx(c_scale(c_rightward(z), (T)SQRT1_2)), (T)0.5f);
    COMPLEX tail = c_times_exp_square(scaled, z, (T)-0.5f);
    // Where the tail is the answer, or hides the 1 beside it, its logarithm can't overflow.
    T exponent = 0.5f * (z.im - z.re) * (z.im + z.re), angle = z.im == 0 ? (T)0 : -z.re * z.im;
    COMPLEX turned = c_multiply(scaled, c_make(cosine(angle), sine(angle)));
    COMPLEX alone = c_shift(c_log(c_choose(z.re < 0, turned, c_negative(turned))), exponent);
    return c_choose((z.re < 0) | (exponent > 60), alone, c_log1p(c_negative(tail)));
}

// sin(pi z) and cos(pi z), both over exp(pi |Im z|) / 2.
static COMPLEX c_scaled_sine(COMPLEX z, COMPLEX *scaled_cosine)
{
    T drop = expm1(-2 * PI * fabs(z.im)), even = 2 + drop, odd = copysign(drop, z.im);
    T s = sine_of_turns(z.re, (T)0), c = sine_of_turns(z.re, (T)0.5f);
    *scaled_cosine = c_make(c * even, -s * odd);
    return c_make(s * even, c * odd);
}

// z, or 1 - z where that is further right.
static COMPLEX c_mirrored(COMPLEX z)
{
    return c_choose(z.re < 0.5f, c_make(1 - z.re, -z.im), z);
}

static COMPLEX c_nan_at_poles(COMPLEX z, COMPLEX w)
{
    return c_choose(is_gamma_pole(z.re) & (z.im == 0), c_make((T)NAN, (T)NAN), w);
}

// Both gamma and psi step right until their asymptotic series are accurate.
static MASK c_is_short(COMPLEX z)
{
    return c_larger_part(z) < (T)(BITS == 32 ? 4 : 12);
}

static COMPLEX c_gamma(COMPLEX z)
{
    COMPLEX w = c_mirrored(z), product = c_make((T)1, (T)0), unused;
    for (int k = 0; k < 12 && any(c_is_short(w)); k++) {
        product = c_choose(c_is_short(w), c_multiply(product, w), product);
        w.re = c_is_short(w) ? w.re + 1 : w.re;
    }
    COMPLEX r = c_reciprocal(w), series = c_multiply(r, stirling_series(c_multiply(r, r)));
    COMPLEX power = c_multiply(c_shift(w, (T)-0.5f), c_shift(c_log(w), (T)-1));
    power = c_add(power, c_shift(series, 0.5f * (log((T)(2 * PI)) - 1)));
    COMPLEX mirrored = c_divide(c_scale(product, (T)(2 * PI)), c_scaled_sine(z, &unused));
    COMPLEX factor = c_choose(z.re < 0.5f, mirrored, c_reciprocal(product));
    power = c_choose(z.re < 0.5f, c_make(-power.re - PI * fabs(z.im), -power.im), power);
    w = c_multiply(factor, c_make(cosine(power.im), sine(power.im)));
    w = c_make(times_exp(w.re, power.re), w.im == 0 ? w.im : times_exp(w.im, power.re));
    return c_nan_at_poles(z, w);
}

static COMPLEX c_psi(COMPLEX z)
{
    COMPLEX w = c_mirrored(z), sum = c_make((T)0, (T)0), scaled_cosine;
    for (int k = 0; k < 12 && any(c_is_short(w)); k++) {
        sum = c_choose(c_is_short(w), c_add(sum, c_reciprocal(w)), sum);
        w.re = c_is_short(w) ? w.re + 1 : w.re;
    }
    COMPLEX r = c_reciprocal(w), square = c_multiply(r, r);
    sum = c_add(sum, c_add(c_scale(r, (T)0.5f), c_multiply(square, psi_series(square))));
    w = c_subtract(c_log(w), sum);
    COMPLEX scaled_sine = c_scaled_sine(z, &scaled_cosine);
    COMPLEX mirrored = c_subtract(w, c_scale(c_divide(scaled_cosine, scaled_sine), (T)PI));
    return c_nan_at_poles(z, c_choose(z.re < 0.5f, mirrored, w));
}

static COMPLEX c_xlogy(COMPLEX x, COMPLEX y)
{
    return c_choose(c_iszero(x) & !c_isnan(y), c_make((T)0, (T)0), c_multiply(x, c_log(y)));
}

static COMPLEX c_xlog1py(COMPLEX x, COMPLEX y)
{
    return c_choose(c_iszero(x) & !c_isnan(y), c_make((T)0, (T)0), c_multiply(x, c_log1p(y)));
}
