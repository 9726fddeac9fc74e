{# Counts each digit in each tile of each row, into an array of rows x 256 x tiles. #}
{% include "radix/key.cl" %}

kernel void radix_count(
    global const Bits *input, const long offset, global uint *counts,
    const long length, const int tiles, const int span, const ulong flip, const int shift)
{
    const uint row = (uint)get_group_id(0) / tiles, tile = (uint)get_group_id(0) % tiles;
    const int size = min(length - (long)tile * span, (long)span);
    input += offset + row * length + (long)tile * span;
    counts += row * 256L * tiles + tile;
{% if gpu %}
    local uint seen[256];
    const int id = get_local_id(0);
    Key values[{{ rounds }}];
#pragma unroll
    for (int k = 0; k < {{ rounds }}; k++)
        values[k] = k * 256 + id < size ? input[k * 256 + id] : 0;
    seen[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < {{ rounds }}; k++)
        if (k * 256 + id < size)
            atomic_inc(seen + digit_of(values[k], flip, shift));
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[(long)id * tiles] = seen[id];
{% else %}
    // With four tables, a run of one digit doesn't wait on one counter.
    uint seen[4][256] = {{ "{{0}}" }};
    int k = 0;
    for (; k + 16 <= size; k += 16) {
{% for line in range(0, 16, 64 // dtype.itemsize) if prefetch %}
        __builtin_prefetch(input + k + 1024 + {{ line }});
{% endfor %}
        uint digits[16];
        vstore16(convert_uint16(keys_of(input + k, flip) >> (Key)shift) & 255u, 0, digits);
#pragma unroll
        for (int j = 0; j < 16; j++)
            seen[j % 4][digits[j]]++;
    }
    for (; k < size; k++)
        seen[0][digit_of(input[k], flip, shift)]++;
    for (long d = 0; d < 256; d++)
        counts[d * tiles] = seen[0][d] + seen[1][d] + seen[2][d] + seen[3][d];
{% endif %}
}
