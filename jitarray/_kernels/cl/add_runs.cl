{# Scatter-add of sorted slots. A work-item sums one column of each run of equal slots in its chunk.
   The last run may go on in the next chunk, so its sum is left for the next launch, and no two
   items add to one element. #}
{% include "addend.cl" %}
typedef {{ "long" if long_indices else "int" }} Slot;

kernel void add_runs(
    global Value *tables, global const Slot *sorted, global const Slot *places,
    const int permuted, const long index_step,
    global const Value *values, const long value_offset, const long outer_step, const long value_step,
    global Slot *left_slots, global Value *left_sums,
    const long count, const long slots, const long inner, const long chunks, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    const long column = id % inner, part = id / inner % chunks, row = id / inner / chunks;
    const long start = row * index_step + part * {{ chunk }};
    const int size = min(count - part * {{ chunk }}, {{ chunk }}L);
    global Value *table = tables + row * slots * inner + column;
    values += value_offset + row * outer_step + column;

    // All the loads come first, so that they wait for memory together.
    Slot slot[{{ chunk }}];
    Value value[{{ chunk }}];
#pragma unroll
    for (int k = 0; k < {{ chunk }}; k++) {
        const int at = min(k, size - 1);
        slot[k] = sorted[start + at];
        value[k] = values[(permuted ? places[start + at] : part * {{ chunk }} + at) * value_step];
    }
    Value sum = value[0];
#pragma unroll
    for (int k = 1; k < {{ chunk }}; k++) {
        if (slot[k] != slot[k - 1]) {
            table[slot[k - 1] * inner] = PLUS(table[slot[k - 1] * inner], sum);
            sum = value[k];
        } else if (k < size) {
            sum = PLUS(sum, value[k]);
        }
    }
    const Slot last = slot[{{ chunk - 1 }}];
    if (chunks == 1) {
        table[last * inner] = PLUS(table[last * inner], sum);
    } else {
        left_sums[id] = sum;
        if (column == 0)
            left_slots[id / inner] = last;
    }
}
