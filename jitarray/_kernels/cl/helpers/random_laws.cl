// Laws that are drawn by rejection. An element's attempt k takes the block at the element's index
// under key + k, and a lane keeps its first success, so no value depends on its neighbours.
// Each loop's bound is passed less often than once in 2^90 elements.

// A gamma variate by Marsaglia and Tsang's method. A shape below 1 is raised by 1.
static T random_gamma(ULONG index, ULONG key, ULONG draw, T shape)
{
    const T d = (shape < 1 ? shape + 1 : shape) - (T)1 / 3, c = 1 / (3 * sqrt(d));
    T chosen = (T)0;
    MASK pending = isfinite(shape);
    for (ulong attempt = 0; attempt < 32 && any(pending); attempt++) {
        ULONG low, high;
        philox_ulong(index, key.s0 + attempt, draw.s0, &low, &high);
        const T angle = convert_T(convert_INT(as_LONG(high) >> 32)) * (T)0x1p-31f;
        const T t = c * sqrt(2 * random_exponential(low)) * cospi(angle), v = t / (2 + t);
        // log(1 + t) less the first three terms of its series, which a large d would magnify.
        T rest = t * t * (0.5f * v - t * ((T)1 / 3)) + 2 * v * v * v * fit_atanh(v * v);
        const MASK far = fabs(v) > 0.5f;
        if (any(far))
            rest = far ? log(1 + t) - t * (1 - t * (0.5f - t * ((T)1 / 3))) : rest;
        const T wait = random_exponential(high << 32 | 1ul << 31);
        const MASK taken = pending & (t > -1) & (wait > -3 * (d * rest));
        chosen = taken ? t : chosen;
        pending &= ~taken;
    }
    const T root = 1 + chosen, growth = chosen * (3 + chosen * (3 + chosen));
    return isinf(d) ? d : (chosen < -0.25f ? d * (root * root * root) : d + d * growth);
}

// A von Mises angle about 0, by Best and Fisher's method: tan(angle / 2) is tried as a Cauchy
// variate times `scale`. In this form nothing cancels, for any kappa from 0 to infinity.
static T random_vonmises(ULONG index, ULONG key, ULONG draw, T kappa)
{
    const T least = 0.5f + 0.25f / (sqrt(0.25f + kappa * kappa) + kappa);
    const T scale = sqrt(0.5f * least) / sqrt(0.5f * least + kappa), square = scale * scale;
    T chosen = (T)0.25f;
    MASK pending = isfinite(kappa);
    for (ulong attempt = 0; attempt < 64 && any(pending); attempt++) {
        ULONG low, high;
        philox_ulong(index, key.s0 + attempt, draw.s0, &low, &high);
        const T turn = 0.5f * random_signed(low), height = sinpi(turn);
        const T c = least / (square + (1 - square) * height * height);
        const MASK taken = pending & (random_fraction(high) < c * exp(1 - c));
        chosen = taken ? turn : chosen;
        pending &= ~taken;
    }
    return 2 * atan(scale * cospi(chosen) / sinpi(chosen));
}

// Zipf's law with exponent 1 + `excess`, cut off at 2^63, by Devroye's method: the whole part of
// a Pareto variate is tried.
static LONG random_zipf(ULONG index, ULONG key, ULONG draw, T excess)
{
    const T s = clamp(excess, (T)0x1p-60f, (T)1024), peak = -expm1(-s * LN2);
    const T beyond = exp(-63 * LN2 * s), within = -expm1(-63 * LN2 * s);
    T chosen = (T)1;
    MASK pending = (MASK)-1;
    for (ulong attempt = 0; attempt < 64 && any(pending); attempt++) {
        ULONG low, high;
        philox_ulong(index, key.s0 + attempt, draw.s0, &low, &high);
        const T u = random_fraction(low);
        T tail = log(beyond + u * within);
        if (any(beyond > 0.5f))
            tail = beyond > 0.5f ? log1p(-u * within) : tail;
        const T k = max(floor(exp(-tail / s)), (T)1), height = -k * expm1(-s * log1p(1 / k));
        const MASK taken = pending & (k < 0x1p63f) & (random_fraction(high) * height < peak);
        chosen = taken ? k : chosen;
        pending &= ~taken;
    }
    return convert_LONG(chosen);
}
