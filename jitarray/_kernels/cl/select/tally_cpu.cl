{# Counts the keys of a search's range by bucket, and gives the least and the greatest. `seen` has
   a place after the buckets for each lane's other keys. #}
{% set key = "ulong" if dtype.itemsize == 8 else "uint" %}
static ulong2 tally(global const Bits *input, int size, Search search, int bits, uint *seen)
{
    const Key low = search.low, width = search.high - search.low, shift = shift_of(search, bits);
    const Keys elsewhere = {{ syntax.lane_numbers(key, 16) }} + (Key)BUCKETS;
    for (int k = 0; k < 1 << bits; k++)
        seen[k] = 0;
    vstore16((uint16)0, 0, seen + BUCKETS);
    Keys lows = width, highs = 0;
    int k = 0;
    for (; k + 16 <= size; k += 16) {
{% if prefetch %}
        __builtin_prefetch(input + k + 512);
        __builtin_prefetch(input + k + 520);
{% endif %}
        const Keys offsets = keys_at(input + k) - low;
        const ulong2 inside = as_ulong2(convert_char16(offsets <= width));
        if (!(inside.x | inside.y))
            continue;
        lows = min(lows, offsets);
        highs = max(highs, offsets <= width ? offsets : (Keys)0);
        const uint16 buckets = convert_uint16(offsets <= width ? offsets >> shift : elsewhere);
        // A run in one bucket would wait on its counter.
        const ulong2 others = as_ulong2(convert_char16(buckets != buckets.s0));
        if (!(others.x | others.y)) {
            seen[buckets.s0] += 16;
            continue;
        }
        // Without volatile, compilers take each lane out of its register, which is slower.
        volatile union { uint16 all; uint each[16]; } lanes;
        lanes.all = buckets;
#pragma unroll
        for (int j = 0; j < 16; j++)
            seen[lanes.each[j]]++;
    }
{% for gap in (8, 4, 2, 1) %}
    lows = min(lows, {{ syntax.rotate("lows", 16, gap) }});
    highs = max(highs, {{ syntax.rotate("highs", 16, gap) }});
{% endfor %}
    Key least = lows.s0, most = highs.s0;
    for (; k < size; k++) {
        const Key offset = key_of(input[k]) - low;
        if (offset <= width) {
            least = min(least, offset);
            most = max(most, offset);
            seen[offset >> shift]++;
        }
    }
    return (ulong2)(least, most);
}
