{# What lies beyond the ends of an axis. The modes are numbered as in splines.py. #}
enum { CONSTANT, MIRROR, REFLECT, WRAP, GRID_WRAP, NEAREST, GRID_CONSTANT };

// A finite coordinate outside the axis, brought next to it. One that then is NaN has no value.
static Real folded(Real x, Index length, int mode)
{
    const Real last = length - 1;
    if (mode == CONSTANT)
        return NAN;
    // The fraction stays, so that the weights round as SciPy's do.
    if (mode >= NEAREST)
        return x < -8 || x > last + 9 ? clamp(floor(x), (Real)-8, last + 8) + (x - floor(x)) : x;
    if (length == 1)
        return 0;
    const Real period = mode == MIRROR ? 2 * last : mode == REFLECT ? 2 * last + 2 : mode == WRAP ? last : last + 1;
    // Subtracting is exact too, and takes far less time.
    const Real rest = fabs(x) < 1 << 22 ? x - period * trunc(x / period) : fmod(x, period);
    if (mode >= WRAP)
        return x < 0 && (mode == WRAP || rest <= -1) ? rest + period : rest;
    const Real turn = mode == REFLECT ? -1 : 0;
    if (x < 0)
        return rest < -period / 2 ? rest + period : turn - rest;
    return rest >= last + 1 ? period - rest + turn : rest;
}

// The element that stands for a knot near the axis, or -1 for the fill value.
static Index element(Index knot, Index length, int mode)
{
    if (knot >= 0 && knot < length)
        return knot;
    if (mode >= NEAREST || length == 1)
        return mode == GRID_CONSTANT ? -1 : clamp(knot, (Index)0, length - 1);
    const Index period = mode == GRID_WRAP ? length : mode == REFLECT ? 2 * length : 2 * length - 2;
    const Index rest = (knot % period + period) % period;
    return rest < length ? rest : period - rest - (mode == REFLECT);
}
