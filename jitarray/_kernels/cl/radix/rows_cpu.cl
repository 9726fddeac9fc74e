{# A whole sort of rows that fit in the cache, one after another. Only places move from pass to
   pass, between the two halves of the work-item's share of `orders`. #}
{% include "radix/key.cl" %}
{% set signed = "long" if dtype.itemsize == 8 else "int" %}
#define SHORT {{ 64 if dtype.itemsize == 8 else 96 }}

// An element's rank is the number of those before it, which vectors count without a branch.
static void order_short(global const Key *keys, global uint *order, int length)
{
    for (int start = 0; start < length; start += 16) {
        const Keys own = vload16(0, keys + start);
        const {{ signed }}16 lanes = {{ syntax.lane_numbers(signed, 16) }} + ({{ signed }})start;
        const int end = min(length, start + 16);
        {{ signed }}16 ranks = 0;
        for (int j = 0; j < start; j++)
            ranks -= (Keys)keys[j] <= own;
        for ({{ signed }} j = start; j < end; j++)
            ranks -= ((Keys)keys[j] < own) | (((Keys)keys[j] == own) & (j < lanes));
        for (int j = end; j < length; j++)
            ranks -= (Keys)keys[j] < own;
        {{ signed }} each[16];
        vstore16(ranks, 0, each);
        for (int j = start; j < end; j++)
            order[each[j - start]] = j;
    }
}

static global uint *order_long(
    global const Key *keys, global uint *order, global uint *spare, int length, int passes)
{
    uint starts[sizeof(Bits)][256] = {{ "{{0}}" }};
    for (int k = 0; k < length; k++) {
        const Key key = keys[k];
        order[k] = k;
#pragma unroll
        for (int pass = 0; pass < sizeof(Bits); pass++)
            starts[pass][key >> 8 * pass & 255]++;
    }
    for (int pass = 0; pass < passes; pass++) {
        uint *next = starts[pass];
        // A digit that all the keys share needs no pass.
        if (next[keys[0] >> 8 * pass & 255] == length)
            continue;
        for (uint d = 0, total = 0; d < 256; d++) {
            const uint count = next[d];
            next[d] = total;
            total += count;
        }
        const int shift = 8 * pass;
#pragma unroll 4
        for (int k = 0; k < length; k++) {
            const uint place = order[k];
            spare[next[keys[place] >> shift & 255]++] = place;
        }
        global uint *const sorted = spare;
        spare = order;
        order = sorted;
    }
    return order;
}

kernel void radix_rows(
    global const Bits *input, const long offset, global Bits *output, global uint *output_places,
    const int with_places, const int wide, const long rows, const int length,
    const long rows_per_group, const ulong flip, const int passes,
    global Key *keys, global uint *orders, const long room)
{
    const long id = get_group_id(0), last_row = min(rows, (id + 1) * rows_per_group);
    keys += id * room;
    orders += 2 * id * room;
    for (long row = id * rows_per_group; row < last_row; row++) {
        global const Bits *values = input + offset + row * length;
        int k = 0;
        for (; k < length && row * length + k + 16 <= rows * length; k += 16)
            vstore16(keys_of(values + k, flip), 0, keys + k);
        for (; k < length; k++)
            keys[k] = key_of(values[k], flip);

        global uint *order = orders;
        if (length <= SHORT)
            order_short(keys, order, length);
        else
            order = order_long(keys, order, order + room, length, passes);
        for (k = 0; k < length; k++)
            output[row * length + k] = values[order[k]];
        if (with_places)
            for (k = 0; k < length; k++)
                put_place(output_places, row * length + k, order[k], wide);
    }
}
