{# One pass of a radix sort, a tile for each work-item. Elements wait in a short queue for each
   digit: 256 streams of single writes would evict each other from the cache. A full queue covers
   whole cache lines, which Clang's drivers can write without reading them first. #}
{% include "radix/key.cl" %}
#define QUEUE {{ 32 if dtype.itemsize == 8 or with_places and dtype.itemsize > 1 else 64 }}
#define BATCH 256

{% if prefetch %}
#define PUT(line, to) __builtin_nontemporal_store(line, to)
{% else %}
#define PUT(line, to) *(to) = line
{% endif %}

kernel void radix_move(
    global const Bits *input, const long offset, global Bits *output,
{% if with_places %}
    global const uint *input_places, global uint *output_places, const int first, const int wide,
{% endif %}
    global const uint *ends,
    const long length, const int tiles, const int span, const ulong flip, const int shift)
{
    const uint row = (uint)get_group_id(0) / tiles, tile = (uint)get_group_id(0) % tiles;
    const long row_start = row * length, start = (long)tile * span, end = min(length, start + span);
    input += offset + row_start;
    Bits values[256 * QUEUE] __attribute__((aligned(128)));
{% if with_places %}
    uint places[256 * QUEUE] __attribute__((aligned(128)));
{% endif %}
    // For each digit: where its first waiting element goes, and the next free seat.
    long targets[256];
    uint seats[256];
    for (long d = 0; d < 256; d++) {
        targets[d] = row_start + (d || tile ? ends[(row * 256L + d) * tiles + tile - 1] : 0);
        seats[d] = d * QUEUE + targets[d] % QUEUE;
    }
{% macro put_singly(last) %}
for (long to = targets[d], seat = d * QUEUE + to % QUEUE; seat < {{ last }}; seat++, to++) {
    output[to] = values[seat];
{% if with_places %}
    put_place(output_places, to, places[seat], wide);
{% endif %}
}
{%- endmacro %}

    for (long batch = start; batch < end; batch += BATCH) {
        const int size = min(end - batch, (long)BATCH);
        uchar digits[BATCH];
        int j = 0;
        for (; j + 16 <= size; j += 16) {
{% for line in range(0, 16, 64 // dtype.itemsize) if prefetch %}
            __builtin_prefetch(input + batch + j + 2 * BATCH + {{ line }});
{% endfor %}
{% if with_places and prefetch %}
            __builtin_prefetch(input_places + row_start + batch + j + 2 * BATCH);
{% endif %}
            vstore16(convert_uchar16(keys_of(input + batch + j, flip) >> (Key)shift), 0, digits + j);
        }
        for (; j < size; j++)
            digits[j] = digit_of(input[batch + j], flip, shift);
#pragma unroll 4
        for (j = 0; j < size; j++) {
            const ulong d = digits[j];
            const uint own = seats[d]++;
            values[own] = input[batch + j];
{% if with_places %}
            places[own] = first ? batch + j : input_places[row_start + batch + j];
{% endif %}
            if ((own + 1) % QUEUE)
                continue;
            if (targets[d] % QUEUE) {
                {{ put_singly("own + 1") | indent(16) }}
            } else {
#pragma unroll
                for (int k = 0; k < QUEUE; k += 16) {
                    const long to = targets[d] + k;
                    PUT(*(Bits16 *)(values + d * QUEUE + k), (global Bits16 *)(output + to));
                }
{% if with_places %}
#pragma unroll
                for (int k = 0; k < QUEUE; k += 16) {
                    const long to = targets[d] + k;
                    const uint16 some = *(uint16 *)(places + d * QUEUE + k);
                    if (wide)
                        PUT(convert_long16(some), (global long16 *)output_places + to / 16);
                    else
                        PUT(some, (global uint16 *)(output_places + to));
                }
{% endif %}
            }
            seats[d] = d * QUEUE;
            targets[d] = (targets[d] | (QUEUE - 1)) + 1;
        }
    }
    for (int d = 0; d < 256; d++)
        {{ put_singly("seats[d]") | indent(8) }}
}
