{# A search for a rank keeps a range of keys, and the rank among the keys in that range. A round
   counts them in 2**bits equal buckets, and goes on with the one that holds the rank. The least
   and greatest key that it met bound the next range too, so ties and clusters end a search early. #}
{% include "select/key.cl" %}
#define BUCKETS {{ buckets }}

typedef struct { ulong low, high, rank; } Search;

static int shift_of(Search search, int bits)
{
    return max(0, 64 - (int)clz(search.high - search.low) - bits);
}

static bool same_range(Search a, Search b)
{
    return a.low == b.low && a.high == b.high;
}

// `least` and `most` count from the start of the range, and `before` keys lie in earlier buckets.
static Search narrowed(Search old, int bits, ulong bucket, uint before, ulong least, ulong most, int spoils)
{
    const int shift = shift_of(old, bits);
    const ulong start = bucket << shift, end = start + ((1UL << shift) - 1);
    Search next = {old.low + max(start, least), old.low + min(end, most), old.rank - before};
    if (spoils && old.low + most == TOP)
        next.low = next.high = TOP;
    return next;
}
