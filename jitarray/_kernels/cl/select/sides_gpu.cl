{# An element's side is how many of its row's pivots it reaches, plus how many it passes. #}
{% include "select/key.cl" %}

kernel void select_sides(
    global const Bits *input, const long offset, global const Bits *pivots, global uchar *sides,
    const long length, const int tile, const int tiles, const int count)
{
    const uint row = (uint)get_group_id(0) / tiles;
    const long start = (long)((uint)get_group_id(0) % tiles) * tile;
    const int size = min(length - start, (long)tile);
    input += offset + row * length + start;
    sides += row * length + start;
    pivots += (long)row * count;
#pragma unroll 4
    for (int k = get_local_id(0); k < size; k += {{ group }}) {
        const Key key = key_of(input[k]);
        int side = 0;
        for (int j = 0; j < count; j++)
            side += (key >= key_of(pivots[j])) + (key > key_of(pivots[j]));
        sides[k] = side;
    }
}
