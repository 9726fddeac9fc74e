{# Scatter-add of integers, whose sum is the same in any order. A work-group takes a chunk of the
   values. Elements that claim a line of its cache add up there, so a crowded one isn't a queue. #}
{% set words = dtype.itemsize // 4 %}
typedef {{ syntax.scalar_type(dtype) }} Value;
#define LINES 2048
#define FREE 0xffffffffu

{% for space in ("local", "global") %}
static void add_{{ space }}({{ space }} uint *words, Value value)
{
{% if words == 1 %}
    atomic_add(words, value);
{% else %}
    // Not every device has atomics of 64 bits.
    const uint low = value, high = (value >> 32) + (atomic_add(words, low) > ~low);
    if (high)
        atomic_add(words + 1, high);
{% endif %}
}

{% endfor %}
kernel void add_atomically(
    global Value *tables, global int *outside,
    global const {{ "long" if long_indices else "int" }} *indices, const long index_offset, const long index_step,
    global const Value *values, const long value_offset, const long outer_step, const long value_step,
    const uint count, const uint slots, const uint inner, const uint chunk, const uint items)
{
    local uint owners[LINES];
    local Value sums[LINES];
    const uint id = get_local_id(0), start = get_group_id(0) * chunk, end = min(items, start + chunk);
    for (int line = id; line < LINES; line += {{ group }}) {
        owners[line] = FREE;
        sums[line] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint item = start + id; item < end; item += {{ group }}) {
        const uint column = item % inner, at = item / inner % count, row = item / inner / count;
        const Value value = values[value_offset + row * outer_step + at * value_step + column];
        long slot = indices[index_offset + row * index_step + at];
        slot += slot < 0 ? slots : 0;
        if ((ulong)slot >= slots) {
            atomic_or(outside, 1);
            continue;
        }
        const uint element = (row * slots + (uint)slot) * inner + column;
        const uint line = (element ^ element / LINES ^ element / LINES / LINES) % LINES;
        const uint owner = atomic_cmpxchg(owners + line, FREE, element);
        if (owner == FREE || owner == element)
            add_local((local uint *)(sums + line), value);
        else
            add_global((global uint *)(tables + element), value);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int line = id; line < LINES; line += {{ group }})
        if (sums[line])
            add_global((global uint *)(tables + owners[line]), sums[line]);
}
