{# Scatter-add of sorted slots. A work-item sums `width` columns of each run of equal slots in its
   chunk. The last run may go on in the next chunk, so its sum is left for the next launch, and no
   two items add to one element. #}
{% include "addend.cl" %}
typedef {{ "long" if long_indices else "int" }} Slot;
#define CHUNK {{ chunk }}
#define EACH(k, from, to) _Pragma("unroll") for (int k = from; k < to; k++)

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
    const long number = id / inner, column = id - number * inner;
    const long row = number / chunks, first = (number - row * chunks) * CHUNK;
    const int size = min(count - first, (long)CHUNK);
    global Value *table = tables + row * slots * inner + column;
    values += value_offset + row * outer_step + column;
    sorted += row * index_step + first;
    places += row * index_step + first;

    // Loads come in batches, so that they wait for memory together.
    Slot slot[CHUNK + 1];
    Value sum[CHUNK];
    EACH(k, 0, CHUNK) {
        const int at = min(k, size - 1);
        slot[k] = sorted[at];
        sum[k] = values[(permuted ? places[at] : first + at) * value_step];
    }
    slot[CHUNK] = chunks == 1 ? -1 : slot[CHUNK - 1];
    EACH(k, 1, CHUNK)
        if (slot[k] == slot[k - 1])
            sum[k] = k < size ? PLUS(sum[k - 1], sum[k]) : sum[k - 1];
    if (chunks > 1) {
        left_sums[id] = sum[CHUNK - 1];
        if (column == 0)
            left_slots[number] = slot[CHUNK - 1];
    }
    if (slot[0] == slot[CHUNK])
        return;
    EACH(batch, 0, CHUNK / 8) {
        EACH(k, 8 * batch, 8 * batch + 8)
            if (slot[k] != slot[k + 1])
                sum[k] = PLUS(table[slot[k] * inner], sum[k]);
        EACH(k, 8 * batch, 8 * batch + 8)
            if (slot[k] != slot[k + 1])
                table[slot[k] * inner] = sum[k];
    }
}
