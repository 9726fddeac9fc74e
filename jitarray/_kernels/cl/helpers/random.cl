// Random draws from Philox4x32-10. Saved generators rely on these bits, so they must not change.
// A block's counter is its number, then the draw's. `key` and `draw` are the same in every lane.

// One block for each lane, as two 64-bit halves. Each 32-bit word has a 64-bit lane of its own,
// whose top is ignored, since that is the form in which a CPU multiplies vectors.
static void philox(ULONG block, ulong key, ulong draw, ULONG *low, ULONG *high)
{
    const ULONG word = (ULONG)0xFFFFFFFFul;
    ULONG a = block, b = block >> 32, c = (ULONG)draw, d = (ULONG)(draw >> 32);
#pragma unroll
    for (uint step = 0; step < 10; step++) {
        const ULONG left = (a & word) * 0xD2511F53ul, right = (c & word) * 0xCD9E8D57ul;
        a = (right >> 32) ^ b ^ (ulong)((uint)key + step * 0x9E3779B9u);
        c = (left >> 32) ^ d ^ (ulong)((uint)(key >> 32) + step * 0xBB67AE85u);
        b = right;
        d = left;
    }
    *low = (a & word) | (b << 32);
    *high = (c & word) | (d << 32);
}

static ULONG random_lanes(void)
{
    const union { ulong16 every; ULONG some; } lanes = {
        (ulong16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)};
    return lanes.some;
}

// Whether the lanes count up from a multiple of `step`, and so can share blocks.
static int random_is_run(ULONG index, ulong step)
{
    return all(index == (index.s0 & -step) + random_lanes());
}

// The 64-bit words of the blocks from `first` on. The compiler drops the lanes that go unused.
static ULONG random_run(ulong first, ulong key, ulong draw)
{
    ULONG low, high, words;
    philox(first + random_lanes(), key, draw, &low, &high);
    words.even = low.lo;
    words.odd = high.lo;
    return words;
}

static ULONG random_word64(ULONG index, ULONG key, ULONG draw)
{
    if (random_is_run(index, 2))
        return random_run(index.s0 >> 1, key.s0, draw.s0);
    ULONG low, high;
    philox(index >> 1, key.s0, draw.s0, &low, &high);
    return (index & 1ul) == 0ul ? low : high;
}

static UNSIGNED random_word32(ULONG index, ULONG key, ULONG draw)
{
    // Two lanes hold half a block, which may be either half.
    const bool narrow = vec_step(ULONG) == 2;
    if (random_is_run_ulong(index, narrow ? 2 : 4)) {
        const ULONG words = random_run_ulong(index.s0 >> 2, key.s0, draw.s0);
        return as_UNSIGNED(narrow && (index.s0 & 2) ? words.hi : words.lo);
    }
    ULONG low, high;
    philox_ulong(index >> 2, key.s0, draw.s0, &low, &high);
    return convert_UNSIGNED(((index & 2ul) == 0ul ? low : high) >> ((index & 1ul) << 5));
}

// The top 24 bits of a word as a fraction.
static T random_unit32(UNSIGNED word)
{
    return convert_T(as_INT(word >> 8)) * 0x1p-24f;
}

// The top 53 bits. They become a mantissa, since few CPUs convert vectors of 64-bit integers.
static T random_unit64(ULONG word)
{
    const T upper = as_T((word << 1 >> 12) | 0x3FE0000000000000ul);
    return as_LONG(word) < 0 ? upper : upper - (T)0.5f;
}

// The top half of a 128-bit product. A CPU's mul_hi takes the lanes one by one.
static ULONG random_scaled(ULONG x, ULONG y)
{
    const ULONG word = (ULONG)0xFFFFFFFFul;
    const ULONG inner = (x >> 32) * (y & word) + ((x & word) * (y & word) >> 32);
    const ULONG outer = (x & word) * (y >> 32) + (inner & word);
    return (x >> 32) * (y >> 32) + (inner >> 32) + (outer >> 32);
}

// An integer from 0 to `most`, by Lemire's method: a word is scaled to the range, and the few
// words that would favour some results are drawn again under the next key.
static ULONG random_up_to(ULONG index, ULONG key, ULONG draw, ULONG most)
{
    const ULONG count = most + 1ul;
    ULONG word = (ULONG)0, spare = (ULONG)0;
    LONG again = (LONG)-1;
    for (ulong attempt = 0; any(again); attempt++) {
        word = select(word, random_word64(index, key + attempt, draw), again);
        again = word * count < count;
        // The division is seldom needed, unless the range is huge.
        if (attempt == 0 && any(again))
            spare = -count % max(count, (ULONG)1);
        again = word * count < spare;
    }
    return count == 0ul ? word : random_scaled(word, count);
}

// A fraction from the top 62 bits. It is never 0 or 1, and near 0 it is fine in any precision.
static T random_fraction(ULONG word)
{
    const T top = convert_T(convert_INT(word >> 33));
    const T rest = convert_T(convert_INT(word << 31 >> 33)) + (T)0.5f;
    return min(top * (T)0x1p-31f + rest * (T)0x1p-62f, (T)1 - (T)EPSILON / 2);
}

// Such a fraction, with the lowest bit for a sign.
static T random_signed(ULONG word)
{
    return as_T(as_UNSIGNED(random_fraction(word)) | convert_UNSIGNED(word & 1ul) << (BITS - 1));
}

static T random_exponential(ULONG word)
{
    return -log(random_fraction(word));
}

// Box and Muller's method. A block is a point in the plane, and gives two elements its x and y.
static T random_normal(ULONG index, ULONG key, ULONG draw)
{
    ULONG low, high;
    if (random_is_run_ulong(index, 2)) {
        low = high = random_run_ulong(index.s0 >> 1, key.s0, draw.s0);
        low.odd = low.even;
        high.even = high.odd;
    } else {
        philox_ulong(index >> 1, key.s0, draw.s0, &low, &high);
    }
    // An odd element's angle is a quarter of a turn behind, which makes its cosine a sine.
    const ULONG angle = high - (index << 63 >> 1);
    const T top = convert_T(convert_INT(as_LONG(angle) >> 32));
    const T rest = convert_T(convert_INT(angle << 32 >> 33));
    return sqrt((T)2 * random_exponential(low)) * cospi(top * (T)0x1p-31f + rest * (T)0x1p-62f);
}
