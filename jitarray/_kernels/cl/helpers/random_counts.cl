// Poisson, binomial and hypergeometric counts, at a cost that is bounded for all parameters.
//
// Each law is a product of Poisson weights for the cells of a table: one cell, two (successes and
// failures), or four. A count is an integer near the mean plus an offset in floating point, so no
// precision goes to a large mean. The second and third cells fall as the first rises.

// The logarithm of the Poisson weight of `count` = `mean` + `excess`, but for a term in the mean.
static T random_cell_weight(T count, T mean, T excess)
{
    // Stirling's formula for gamma(a), with its large terms taken together in `lost`.
    const T a = count + 1, gap = excess + 1, v = gap / (a + mean);
    const T rest = 2 * v * v * v * fit_atanh(v * v);
    T growth = 2 * v + rest, lost = gap * v + a * rest;
    const MASK far = (fabs(v) > 0.5f) & (count >= 0);
    if (any(far)) {
        growth = far ? log(a / mean) : growth;
        lost = far ? a * growth - gap : lost;
    }
    return count < 0 ? (T)-INFINITY : 0.5f * growth - lost - stirling_error(a);
}

// The first cell's mean is `fraction` above its entry in `table`.
static T random_table_weight(const T *table, int cells, T fraction, T offset)
{
    T total = (T)0;
    for (int k = 0; k < cells; k++) {
        const T way = (T)(k == 1 || k == 2 ? -1 : 1);
        const T count = table[k] + way * offset, mean = table[k] + way * fraction;
        total += random_cell_weight(count, mean, way * (offset - fraction));
    }
    return total;
}

// The offset of a count from the table, by Stadlober's ratio of uniforms; 0 unless `pending`.
// The mode is the whole part of the mean plus `skew`. At least 23% of the attempts succeed.
static T random_offset(ULONG index, ULONG key, ULONG draw, MASK pending,
                       const T *table, int cells, T fraction, T variance, T skew)
{
    // sqrt(8 / e) and 3 - sqrt(12 / e)
    const T width = REAL(1.7155277699214135) * sqrt(variance + 0.5f) + REAL(0.8989161620588988);
    const T peak = random_table_weight(table, cells, fraction, floor(fraction + skew));
    T chosen = (T)0;
    // The key itself is left to the search.
    for (ulong attempt = 1; attempt <= 256 && any(pending); attempt++) {
        ULONG low, high;
        philox_ulong(index, key.s0 + attempt, draw.s0, &low, &high);
        const T u = random_fraction(low);
        const T offset = floor(fraction + 0.5f + 0.5f * width * random_signed(high) / u);
        const T weight = random_table_weight(table, cells, fraction, offset);
        const MASK taken = pending & (u * u < exp(weight - peak));
        chosen = taken ? offset : chosen;
        pending &= ~taken;
    }
    return chosen;
}

// A count with a small mean, by a search from 0; 0 unless `pending`. The chance of 0 is
// exp(-rate), and that of k + 1 is (first - k step) / (k + 1) times that of k.
static T random_search(ULONG index, ULONG key, ULONG draw, MASK pending, T rate, T first, T step)
{
    const T u = random_fraction(random_word64_ulong(index, key, draw));
    // Going by the upper tail keeps the chance of 1 when the mean is tiny.
    T count = (T)0, tail = -expm1(-rate), chance = exp(-rate) * first;
    for (int k = 1; k < 128 && any(pending); k++) {
        const T ratio = (first - (T)k * step) / (T)(k + 1);
        // A geometric series bounds the tail, which else could stay above u by rounding alone.
        pending &= (u < tail) & (u * (1 - ratio) < chance);
        count = pending ? (T)k : count;
        tail -= chance;
        chance *= ratio;
    }
    return count;
}

static LONG random_poisson(ULONG index, ULONG key, ULONG draw, T given)
{
    // A mean that was drawn itself, or rounded, may lie past the limit that callers check.
    const T mean = fmin(given, (T)0x1p63f - (T)(BITS == 32 ? 0x1p39f : 0x1.cp34f));
    const MASK large = mean >= 16;
    const T base = large ? floor(mean) : (T)0;
    T offset = (T)0;
    if (any(large))
        offset = random_offset(index, key, draw, large, &base, 1, mean - base, mean, (T)0);
    if (any(~large))
        offset += random_search(index, key, draw, ~large, mean, mean, (T)0);
    return convert_LONG(base) + convert_LONG(offset);
}

// The whole part of n p, and the rest, from the exact product. p lies in [2^-63, 1/2].
static LONG random_whole_mean(LONG n, T p, T *fraction)
{
    const ULONG bits = convert_ULONG(as_UNSIGNED(p));
#if BITS == 32
    const ULONG digits = bits << 40 | 1ul << 63, shift = 126ul - (bits >> 23);
#else
    const ULONG digits = bits << 11 | 1ul << 63, shift = 1022ul - (bits >> 52);
#endif
    const ULONG high = random_scaled_ulong(as_ULONG(n), digits), low = as_ULONG(n) * digits;
    *fraction = random_fraction(high << 1 << (63ul - shift) | low >> shift);
    return as_LONG(high >> shift);
}

// For p up to 1/2. NaN counts as 0.
static LONG random_binomial(ULONG index, ULONG key, ULONG draw, LONG n, T p)
{
    const T trials = convert_T(n), mean = trials * p, odds = p / (1 - p);
    const MASK large = mean >= 16, few = mean < 16;
    LONG base = (LONG)0;
    T offset = (T)0;
    if (any(large)) {
        T fraction;
        // The base stays 0 in the lanes that search.
        base = random_whole_mean(n, large ? p : (T)0.5f, &fraction);
        base *= convert_LONG(large ? (T)1 : (T)0);
        const T table[2] = {convert_T(base), convert_T(n - base)};
        offset = random_offset(index, key, draw, large, table, 2, fraction, mean * (1 - p), p);
    }
    if (any(few))
        offset += random_search(index, key, draw, few, -trials * log1p(-p), trials * odds, odds);
    return base + convert_LONG(offset);
}

// How many of a sample are good. Each number is below 2^42.
static LONG random_hypergeometric(
    ULONG index, ULONG key, ULONG draw, LONG good, LONG bad, LONG sample)
{
    // Count the rarer kind in the smaller part, so that the first cell has the least mean.
    const LONG total = good + bad, rare = min(good, bad), part = min(sample, total - sample);
    const T size = max(convert_T(total), (T)2), kind = convert_T(rare), drawn = convert_T(part);
    const T mean = kind * drawn / size;
    const LONG base = convert_LONG(mean);
    // The products may wrap, but their difference is small.
    const ULONG rest = as_ULONG(rare) * as_ULONG(part) - as_ULONG(base) * as_ULONG(total);
    const T table[4] = {convert_T(base), convert_T(rare - base), convert_T(part - base),
                        convert_T(total - rare - part + base)};
    const T variance = mean * (1 - kind / size) * ((size - drawn) / (size - 1));
    const T skew = (kind + drawn + 1 - 2 * mean) / (size + 2);
    const T fraction = convert_T(as_LONG(rest)) / size;
    const T offset = random_offset(index, key, draw, mean > 0, table, 4, fraction, variance, skew);
    const LONG in_part = base + convert_LONG(offset);
    const LONG in_sample = part == sample ? in_part : rare - in_part;
    return rare == good ? in_sample : sample - in_sample;
}
