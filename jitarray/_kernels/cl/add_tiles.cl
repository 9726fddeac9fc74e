{# Three launches of add_runs.cl in one, for a single column, with the same sums. A work-group
   takes a tile in local memory, so that neighbouring items reach neighbouring slots.

   At each level the tile's chunks are 8 places, `step` apart, and the next level takes their last. #}
{% include "addend.cl" %}
typedef {{ "long" if long_indices else "int" }} Slot;
#define TILE 512
#define GROUP {{ group }}
#define EACH(k) _Pragma("unroll") for (int k = 0; k < TILE / GROUP; k++)
// The gaps put the items' chunks in different banks.
#define AT(place) [(place) + ((place) >> 5)]

kernel void add_tiles(
    global Value *tables, global const Slot *sorted, global const Slot *places,
    const int permuted, const long index_step,
    global const Value *values, const long value_offset, const long outer_step, const long value_step,
    global Slot *left_slots, global Value *left_sums,
    const long count, const long slots, const uint tiles)
{
    local Slot slot[TILE + TILE / 32];
    local Value sum[TILE + TILE / 32];
    const int id = get_local_id(0);
    const long row = (uint)get_group_id(0) / tiles, first = (uint)get_group_id(0) % tiles * (long)TILE;
    const int size = min(count - first, (long)TILE);
    global Value *table = tables + row * slots;
    values += value_offset + row * outer_step;
    sorted += row * index_step + first;
    places += row * index_step + first;

    Slot own[TILE / GROUP];
    Value value[TILE / GROUP];
    EACH(k) {
        const int at = min(k * GROUP + id, size - 1);
        own[k] = sorted[at];
        value[k] = values[(permuted ? places[at] : first + at) * value_step];
    }
    EACH(k) {
        slot AT(k * GROUP + id) = own[k];
        // Adding this changes no bit.
        sum AT(k * GROUP + id) = k * GROUP + id < size ? value[k] : {{ "-(Value)0" if dtype.kind == "f" else 0 }};
    }
#pragma unroll
    for (int step = 1; step < TILE; step *= 8) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int start = 8 * step * id + step - 1; start < TILE; start += 8 * step * GROUP) {
            Value total = sum AT(start);
#pragma unroll
            for (int k = 1; k < 8; k++) {
                const int at = start + k * step;
                total = slot AT(at) == slot AT(at - step) ? PLUS(total, sum AT(at)) : sum AT(at);
                sum AT(at) = total;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // The item at the end of a run adds the run's part of each level.
    bool ends[TILE / GROUP];
    EACH(k) {
        const int at = k * GROUP + id;
        ends[k] = at < TILE - 1 ? slot AT(at + 1) != own[k] : tiles == 1;
        if (ends[k])
            value[k] = table[own[k]];
    }
    EACH(k) {
        if (!ends[k])
            continue;
        // Counted from 1, a place's lowest octal digit that isn't 0 is its place in its chunk.
        int end = k * GROUP + id + 1;
        do {
            value[k] = PLUS(value[k], sum AT(end - 1));
            end &= end & 7 ? ~7 : end & 63 ? ~63 : 0;
        } while (end && slot AT(end - 1) == own[k]);
        table[own[k]] = value[k];
    }
    if (id == 0 && tiles > 1) {
        left_slots[get_group_id(0)] = slot AT(TILE - 1);
        left_sums[get_group_id(0)] = sum AT(TILE - 1);
    }
}
