{# All the rounds for rows that fit in the cache, one row after another. #}
{% include "select/range.cl" %}
{% include "select/tally_cpu.cl" %}

kernel void select_rows(
    global const Bits *input, const long offset, global const long *ranks, const long ranks_offset,
    const long ranks_step, global Bits *output, const int count, const int length, const int bits,
    const int spoils, const long rows, const long per_item)
{
    uint seen[BUCKETS + 16];
    Search searches[{{ most_ranks }}];
    const long first = get_global_id(0) * per_item;
    for (long row = first; row < min(rows, first + per_item); row++) {
        for (int j = 0; j < count; j++) {
            const Search whole = {0, TOP, ranks[ranks_offset + row * ranks_step + j]};
            searches[j] = whole;
        }
        for (int j = 0; j < count; j++) {
            while (searches[j].low < searches[j].high) {
                const Search own = searches[j];
                const ulong2 ends = tally(input + offset + row * length, length, own, bits, seen);
                const uint start = ends.x >> shift_of(own, bits);
                uint bucket = start, before = 0;
                for (int k = j; k < count; k++) {
                    if (!same_range(searches[k], own))
                        continue;
                    if (searches[k].rank < before) {
                        bucket = start;
                        before = 0;
                    }
                    while (before + seen[bucket] <= searches[k].rank)
                        before += seen[bucket++];
                    searches[k] = narrowed(searches[k], bits, bucket, before, ends.x, ends.y, spoils);
                }
            }
            output[row * count + j] = value_of(searches[j].low);
        }
    }
}
