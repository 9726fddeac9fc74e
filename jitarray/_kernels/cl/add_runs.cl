{# Scatter-add of sorted slots. A work-item sums `width` columns of each run of equal slots in its
   chunk. The last run may go on in the next chunk, so its sum is left for the next launch, and no
   two items add to one element. #}
{% include "addend.cl" %}
typedef {{ "long" if long_indices else "int" }} Slot;
#define CHUNK {{ chunk }}
#define BATCH 8
#define EACH(k, from) _Pragma("unroll") for (int k = from; k < BATCH; k++)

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
    places += row * index_step;

    Slot slot[BATCH + 1];
    Value sum[BATCH];
    for (int done = 0; done < CHUNK; done += BATCH) {
        const bool goes_on = done && slot[BATCH - 1] == slot[BATCH];
        const Value earlier = done ? sum[BATCH - 1] : (Value)0;
        // A batch's loads come first, so that they wait for memory together.
        Slot place[BATCH];
        EACH(k, 0)
            place[k] = first + min(done + k, size - 1);
        if (permuted)
            EACH(k, 0)
                place[k] = places[place[k]];
        EACH(k, 0) {
            slot[k] = sorted[min(done + k, size - 1)];
            sum[k] = values[place[k] * value_step];
        }
        const bool is_end = chunks == 1 && done + BATCH == CHUNK;
        slot[BATCH] = is_end ? -1 : sorted[min(done + BATCH, size - 1)];

        if (goes_on)
            sum[0] = done < size ? PLUS(earlier, sum[0]) : earlier;
        EACH(k, 1)
            if (slot[k] == slot[k - 1])
                sum[k] = done + k < size ? PLUS(sum[k - 1], sum[k]) : sum[k - 1];
        if (slot[0] == slot[BATCH])
            continue;
        Value old[BATCH];
        EACH(k, 0)
            if (slot[k] != slot[k + 1])
                old[k] = table[slot[k] * inner];
        EACH(k, 0)
            if (slot[k] != slot[k + 1])
                table[slot[k] * inner] = PLUS(old[k], sum[k]);
    }
    if (chunks > 1) {
        left_sums[id] = sum[BATCH - 1];
        if (column == 0)
            left_slots[number] = slot[BATCH - 1];
    }
}
