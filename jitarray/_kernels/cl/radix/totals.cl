{# Counts the digits of all passes at once. A work-group takes `span` elements of a row, and adds
   to the row's totals in the ledger, which follow the 256 places for dealing tiles. #}
{% include "radix/key.cl" %}
#define BATCH 8

kernel void radix_totals(
    global const Bits *input, const long offset, global uint *ledger, const int passes,
    const long length, const int spans, const int span, const ulong flip)
{
    local uint seen[sizeof(Bits) * 256];
    const int id = get_local_id(0);
    const long row = (uint)get_group_id(0) / spans, start = (uint)get_group_id(0) % spans * (long)span;
    const int size = min(length - start, (long)span);
    input += offset + row * length + start;
    for (int pass = 0; pass < sizeof(Bits); pass++)
        seen[pass * 256 + id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int at = id; at < size; at += BATCH * 256) {
        Key values[BATCH];
#pragma unroll
        for (int k = 0; k < BATCH; k++)
            values[k] = input[min(at + k * 256, size - 1)];
#pragma unroll
        for (int k = 0; k < BATCH; k++)
            if (at + k * 256 < size)
#pragma unroll
                for (int pass = 0; pass < sizeof(Bits); pass++)
                    atomic_add(seen + pass * 256 + digit_of(values[k], flip, 8 * pass), 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int pass = 0; pass < passes; pass++)
        if (seen[pass * 256 + id])
            atomic_add(ledger + (1 + row * passes + pass) * 256 + id, seen[pass * 256 + id]);
}
