{# Counts indices from the front. One that is out of bounds sets a flag, and becomes 0. #}
kernel void checked_slots(
    global const {{ syntax.scalar_type(dtype) }} *indices, const long offset,
    global {{ "long" if long_slots else "int" }} *slots, global int *outside, const long size, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    long slot = indices[offset + id];
    slot += slot < 0 ? size : 0;
    if ((ulong)slot >= (ulong)size) {
        atomic_or(outside, 1);
        slot = 0;
    }
    slots[id] = slot;
}
