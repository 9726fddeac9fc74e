{# The place of each key within a sorted segment; if it is missing, the complement of where it belongs. #}
typedef {{ syntax.scalar_type(dtype) }} Index;

kernel void locate(
    global const Index *offsets, const long offsets_offset, global const Index *keys, const long keys_offset,
    global const Index *segments, const long segments_offset, global const Index *wanted, const long wanted_offset,
    global Index *places, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    offsets += offsets_offset + segments[segments_offset + id];
    keys += keys_offset;
    const Index key = wanted[wanted_offset + id], stop = offsets[1];
    Index low = offsets[0];
    for (Index choices = stop - low + 1, step; choices > 1; choices -= step) {
        step = choices / 2;
        low += keys[low + step - 1] < key ? step : 0;
    }
    places[id] = low < stop && keys[low] == key ? low : ~low;
}
