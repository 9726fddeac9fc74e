{# A stable argsort within short segments: each term counts those that come before it. #}
typedef {{ syntax.scalar_type(dtype) }} Index;

kernel void rank(
    global const Index *offsets, const long offsets_offset, global const Index *keys, const long keys_offset,
    global const Index *segments, const long segments_offset, global Index *order, const long items)
{
    if (get_global_id(0) >= items)
        return;
    const Index id = get_global_id(0);
    offsets += offsets_offset + segments[segments_offset + id];
    keys += keys_offset;
    const Index key = keys[id], start = offsets[0], stop = offsets[1];
    Index place = start;
    for (Index k = start; k < stop; k++)
        place += keys[k] < key + (k < id);
    order[place] = id;
}
