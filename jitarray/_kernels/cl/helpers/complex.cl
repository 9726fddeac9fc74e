// Complex arithmetic. COMPLEX holds two vectors of type T, and PAIRS is their form in memory.
// Lanes can't branch apart, so every case is computed and the right one selected.

static COMPLEX c_make(T re, T im)
{
    COMPLEX z = {re, im};
    return z;
}

static COMPLEX c_split(PAIRS pairs)
{
    return c_make(pairs.even, pairs.odd);
}

static PAIRS c_interleave(COMPLEX z)
{
    PAIRS pairs = (PAIRS)0;
    pairs.even = z.re;
    pairs.odd = z.im;
    return pairs;
}

static COMPLEX c_choose(MASK condition, COMPLEX chosen, COMPLEX other)
{
    return c_make(condition ? chosen.re : other.re, condition ? chosen.im : other.im);
}

static MASK c_isnan(COMPLEX z)
{
    return isnan(z.re) | isnan(z.im);
}

static MASK c_iszero(COMPLEX z)
{
    return (z.re == (T)0) & (z.im == (T)0);
}

static MASK c_equal(COMPLEX a, COMPLEX b)
{
    return (a.re == b.re) & (a.im == b.im);
}

// NumPy's order: by real part, then by imaginary part.
static MASK c_less(COMPLEX a, COMPLEX b)
{
    return ((a.re < b.re) & isordered(a.im, b.im)) | ((a.re == b.re) & (a.im < b.im));
}

static T c_larger_part(COMPLEX z)
{
    return fmax(fabs(z.re), fabs(z.im));
}

static COMPLEX c_scale(COMPLEX z, T factor)
{
    return c_make(z.re * factor, z.im * factor);
}

static COMPLEX c_add(COMPLEX a, COMPLEX b)
{
    return c_make(a.re + b.re, a.im + b.im);
}

static COMPLEX c_subtract(COMPLEX a, COMPLEX b)
{
    return c_make(a.re - b.re, a.im - b.im);
}

static COMPLEX c_multiply(COMPLEX a, COMPLEX b)
{
    return c_make(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

// Smith's method, which never squares the divisor.
static COMPLEX c_divide(COMPLEX a, COMPLEX b)
{
    // Halving both keeps the sums below from overflowing.
    T shrink = fmax(c_larger_part(a), c_larger_part(b)) > (T)(LARGEST / 2) ? (T)0.5f : (T)1;
    COMPLEX p = c_scale(a, shrink), q = c_scale(b, shrink);
    MASK wide = fabs(q.re) >= fabs(q.im);
    T major = wide ? q.re : q.im, minor = wide ? q.im : q.re;
    T ratio = minor / major, scale = major + minor * ratio;
    T re = wide ? p.re + p.im * ratio : p.re * ratio + p.im;
    T im = wide ? p.im - p.re * ratio : p.im * ratio - p.re;
    return c_choose(c_iszero(b), c_scale(a, (T)INFINITY), c_make(re / scale, im / scale));
}

static COMPLEX c_reciprocal(COMPLEX z)
{
    return c_divide(c_make((T)1, (T)0), z);
}

// An even power of two that moves z away from overflow and from the subnormals.
static T c_safe_scale(COMPLEX z)
{
    T size = c_larger_part(z);
    return size > (T)(LARGEST / 4) ? (T)0.25f : (size < (T)(SMALLEST * 4) ? (T)0x1p56f : (T)1);
}

static COMPLEX c_sign(COMPLEX z)
{
    COMPLEX w = c_scale(z, c_safe_scale(z));
    T size = hypot(w.re, w.im);
    return c_choose(c_iszero(z), c_make((T)0, (T)0), c_make(w.re / size, w.im / size));
}

static COMPLEX c_sqrt(COMPLEX z)
{
    T scale = c_safe_scale(z);
    COMPLEX w = c_scale(z, scale);
    T major = sqrt((fabs(w.re) + hypot(w.re, w.im)) * (T)0.5f) / sqrt(scale);
    T minor = c_iszero(z) ? (T)0 : fabs(z.im) / (major + major);
    MASK left = z.re < (T)0;
    COMPLEX root = c_make(left ? minor : major, copysign(left ? major : minor, z.im));
    return c_choose(isinf(z.im), c_make((T)INFINITY, z.im), root);
}
