{% include "radix/look_back.cl" %}

// Each tile counts 1 for each digit, so the last note ends as the number of tiles.
kernel void look_back_probe(global uint *ledger)
{
    local uint number;
    const uint tile = next_tile(ledger, &number);
    volatile global uint *note = ledger + 1 + tile * 256 + get_local_id(0);
    if (tile)
        *note = fresh_in(0) | 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    *note = fresh_in(0) | SETTLED | ((tile ? look_back(note, tile, 0) : 0) + 1);
}
