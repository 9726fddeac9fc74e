{# One pass of a radix sort, a tile for each work-item. Elements wait in a short queue for each
   digit: 256 streams of single writes would evict each other from the cache. #}
{% include "radix/key.cl" %}
#define QUEUE 32

kernel void radix_move(
    global const Bits *input, const long offset, global Bits *output,
{% if with_places %}
    global const uint *input_places, global uint *output_places, const int first, const int wide,
{% endif %}
    global const uint *ends, const long length, const int tiles, const ulong flip, const int shift)
{
    const uint row = (uint)get_group_id(0) / tiles, tile = (uint)get_group_id(0) % tiles;
    const long row_start = row * length, start = tile * {{ tile }}L, end = min(length, start + {{ tile }});
    input += offset + row_start;
    output += row_start;
    Bits values[256][QUEUE];
{% if with_places %}
    uint places[256][QUEUE];
{% endif %}
    uint targets[256], waiting[256];
    for (long d = 0; d < 256; d++) {
        targets[d] = d || tile ? ends[(row * 256L + d) * tiles + tile - 1] : 0;
        waiting[d] = 0;
    }

    for (long batch = start; batch < end; batch += 16) {
        uint digits[16];
        const int size = min(end - batch, 16L);
        if (size == 16)
            vstore16(convert_uint16(keys_of(input + batch, flip) >> (Key)shift) & 255u, 0, digits);
        else
            for (int j = 0; j < size; j++)
                digits[j] = digit_of(input[batch + j], flip, shift);
        for (int j = 0; j < size; j++) {
            const uint d = digits[j], at = waiting[d];
            values[d][at] = input[batch + j];
{% if with_places %}
            places[d][at] = first ? batch + j : input_places[row_start + batch + j];
{% endif %}
            waiting[d] = (at + 1) % QUEUE;
            if (at + 1 < QUEUE)
                continue;
            const long to = targets[d];
            targets[d] += QUEUE;
#pragma unroll
            for (int k = 0; k < QUEUE; k += 16) {
                vstore16(vload16(0, values[d] + k), 0, output + to + k);
{% if prefetch %}
                __builtin_prefetch(output + to + k + QUEUE + 15);
{% endif %}
{% if with_places %}
                const uint16 some = vload16(0, places[d] + k);
                if (wide)
                    vstore16(convert_long16(some), 0, (global long *)output_places + row_start + to + k);
                else
                    vstore16(some, 0, output_places + row_start + to + k);
{% if prefetch %}
                __builtin_prefetch(output_places + ((row_start + to + k + QUEUE + 15) << wide));
{% endif %}
{% endif %}
            }
        }
    }

    for (int d = 0; d < 256; d++) {
        for (uint k = 0; k < waiting[d]; k++) {
            output[targets[d] + k] = values[d][k];
{% if with_places %}
            put_place(output_places, row_start + targets[d] + k, places[d][k], wide);
{% endif %}
        }
    }
}
