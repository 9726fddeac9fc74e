{# Scatter-add on a CPU, into tables of slots x inner. A work-item takes one chunk of one row of
   indices, in order, and adds those values that fall in its own range of slots. With several
   chunks, each has a table of its own, which starts from zero. #}
{% include "addend.cl" %}
#define BATCH 2048
#define AHEAD {{ 8 if rows else 48 }}
#define PREFETCH(pointer) {{ "__builtin_prefetch(pointer)" if prefetch else "(void)0" }}

static void add_row(global Value *table, long slot, global const Value *row, long inner)
{
{% if rows %}
    global Value *sums = table + slot * inner;
    long k = 0;
    for (; k + 16 <= inner; k += 16) {
        PREFETCH(row + k + 512);
        vstore16(PLUS(vload16(0, sums + k), vload16(0, row + k)), 0, sums + k);
    }
    for (; k + 4 <= inner; k += 4)
        vstore4(PLUS(vload4(0, sums + k), vload4(0, row + k)), 0, sums + k);
    for (; k < inner; k++)
        sums[k] = PLUS(sums[k], row[k]);
{% else %}
    table[slot] = PLUS(table[slot], *row);
{% endif %}
}

kernel void add_in_order(
    global Value *tables, global int *outside,
    global const {{ "long" if long_indices else "int" }} *indices, const long index_offset, const long index_step,
    global const Value *values, const long value_offset, const long outer_step, const long value_step,
    const long outer, const long count, const long slots, const long inner,
    const long chunks, const long owners, const long rows_per_item, const int in_cache)
{
    const long id = get_global_id(0), owner = id % owners, part = id / owners % chunks;
    const long chunk = (count + chunks - 1) / chunks, share = (slots + owners - 1) / owners;
    const long start = part * chunk, end = min(count, start + chunk);
    const long first = owner * share, first_row = id / owners / chunks * rows_per_item;
    for (long row = first_row; row < min(outer, first_row + rows_per_item); row++) {
        global Value *table = tables + (part * outer + row) * slots * inner;
        global const {{ "long" if long_indices else "int" }} *index = indices + index_offset + row * index_step;
        global const Value *value = values + value_offset + row * outer_step;
        if (chunks > 1)
            for (long k = 0; k < slots * inner; k++)
                table[k] = 0;

        if (in_cache) {
            long k = start;
{% if not rows %}
            // Eight indices share a check. From a negative or too large one on, each has its own.
            for (; k + 8 <= end; k += 8) {
                PREFETCH(index + k + 512);
                PREFETCH(value + (k + 512) * value_step);
                if (any(convert_ulong8(vload8(0, index + k)) >= (ulong)slots))
                    break;
#pragma unroll
                for (int j = 0; j < 8; j++)
                    add_row(table, index[k + j], value + (k + j) * value_step, 1);
            }
{% endif %}
            for (; k < end; k++) {
                long slot = index[k];
                slot += slot < 0 ? slots : 0;
                if ((ulong)slot >= (ulong)slots) {
                    *outside = 1;
                    return;
                }
                add_row(table, slot, value + k * value_step, inner);
            }
            continue;
        }

        // Listing our own slots first takes no branch on the data, and tells what to prefetch.
        for (long batch = start; batch < end; batch += BATCH) {
            long own[BATCH];
            int places[BATCH], found = 0;
            const int size = min(end - batch, (long)BATCH);
            for (int k = 0; k < size; k++) {
                long slot = index[batch + k];
                slot += slot < 0 ? slots : 0;
                if ((ulong)slot >= (ulong)slots) {
                    *outside = 1;
                    return;
                }
                own[found] = slot;
                places[found] = k;
                found += (ulong)(slot - first) < (ulong)share;
            }
            for (int k = 0; k < found; k++) {
                const int later = min(k + AHEAD, found - 1);
{% if rows %}
                for (long j = 0; j < min(inner, 128L); j += 64 / sizeof(Value))
                    PREFETCH(table + own[later] * inner + j);
{% else %}
                PREFETCH(table + own[later]);
{% endif %}
                PREFETCH(index + batch + BATCH + places[k]);
                add_row(table, own[k], value + (batch + places[k]) * value_step, inner);
            }
        }
    }
}
