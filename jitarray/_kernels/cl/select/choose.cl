{# A work-group narrows the searches that share one table, and clears it for the next round. Each
   item has a run of the buckets. #}
{% include "select/shared.cl" %}
{% if group > 1 %}
{% include "group_prefix.cl" %}
{% endif %}

kernel void select_choose(
    global const long *ranks, const long ranks_offset, const long ranks_step,
    global const Search *searches, global Search *next, global uint *tables,
    global const ulong2 *tile_ends, global Bits *output, const int tiles, const int count,
    const int bits, const int later, const int spoils)
{
    const long at = get_group_id(0), row = at / count;
    const int id = get_local_id(0), run = (1 << bits) / GROUP;
    const Search own = search_at(searches, at, later);
    if (own.low == own.high && id == 0)
        next[at] = own;
    if (!leads(searches, at, count, later))
        return;

    ulong2 ends = (ulong2)(TOP, 0);
    for (int k = id; k < tiles; k += GROUP) {
        const ulong2 other = tile_ends[at * tiles + k];
        ends = (ulong2)(min(ends.x, other.x), max(ends.y, other.y));
    }
    global uint *seen = tables + (at << bits) + id * run;
    uint total = 0, earlier = 0;
    for (int k = 0; k < run; k++)
        total += seen[k];
{% if group > 1 %}
    local ulong2 scratch[GROUP];
    local uint sums[PREFIX_SCRATCH];
    ends = group_ends(ends, scratch);
    earlier = sum_before(total, sums);
{% endif %}
    for (long k = at; k < (row + 1) * count; k++) {
        Search search = search_at(searches, k, later);
        if (!later)
            search.rank = ranks[ranks_offset + row * ranks_step + k % count];
        if (same_range(search, own) && search.rank - earlier < total) {
            uint bucket = 0, before = earlier;
            while (before + seen[bucket] <= search.rank)
                before += seen[bucket++];
            search = narrowed(search, bits, id * run + bucket, before, ends.x, ends.y, spoils);
            next[k] = search;
            output[k] = value_of(search.low);
        }
    }
    for (int k = 0; k < run; k++)
        seen[k] = 0;
}
