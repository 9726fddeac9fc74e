{# A work-group counts one tile for one search, and adds that to the search's table. The groups of
   a tile are neighbours, so that all but the first find it in the cache. #}
{% include "select/shared.cl" %}
{% if group == 1 %}
{% include "select/tally_cpu.cl" %}
{% endif %}

kernel void select_count(
    global const Bits *input, const long offset, global const Search *searches, global uint *tables,
    global ulong2 *tile_ends, const long length, const int tile, const int tiles, const int count,
    const int bits, const int later)
{
    const uint number = get_group_id(0), row = number / count / tiles, part = number / count % tiles;
    const long at = (long)row * count + number % count, start = (long)part * tile;
    if (!leads(searches, at, count, later))
        return;
    const Search search = search_at(searches, at, later);
    const int id = get_local_id(0), size = min(length - start, (long)tile);
    input += offset + row * length + start;
{% if group == 1 %}
    uint seen[BUCKETS + 16];
    const ulong2 ends = tally(input, size, search, bits, seen);
{% else %}
    local uint seen[BUCKETS];
    local ulong2 scratch[GROUP];
    const Key low = search.low, width = search.high - search.low, shift = shift_of(search, bits);
    for (int k = id; k < 1 << bits; k += GROUP)
        seen[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    Key least = width, most = 0;
    for (int k = id; k < size; k += 8 * GROUP) {
        // Eight loads are under way before the first is needed.
        Key values[8];
#pragma unroll
        for (int j = 0; j < 8; j++)
            values[j] = input[min(k + j * GROUP, size - 1)];
#pragma unroll
        for (int j = 0; j < 8; j++) {
            const Key place = key_of(values[j]) - low;
            if (place <= width && k + j * GROUP < size) {
                least = min(least, place);
                most = max(most, place);
                atomic_inc(seen + (place >> shift));
            }
        }
    }
    const ulong2 ends = group_ends((ulong2)(least, most), scratch);
{% endif %}
    for (int k = id; k < 1 << bits; k += GROUP)
        if (seen[k])
            atomic_add(tables + (at << bits) + k, seen[k]);
    if (id == 0)
        tile_ends[at * tiles + part] = ends;
}
