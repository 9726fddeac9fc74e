{# For each tile, its first segment and its first term. A segment costs its terms, and one more. #}
typedef {{ syntax.scalar_type(dtype) }} Offset;

kernel void tiles(
    global const Offset *offsets, const long segments, const long tile, global Offset *starts,
    const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    long low = 0;
    for (long choices = segments + 1, step; choices > 1; choices -= step) {
        step = choices / 2;
        const long last = low + step - 1;
        low += offsets[last] + last < id * tile ? step : 0;
    }
    starts[2 * id] = low;
    starts[2 * id + 1] = offsets[low];
}
