{# A mask is cut into tiles. On a GPU each of a group's items takes 16 of a tile's elements, or
   several such runs if the kernel's own limit has made the group smaller. #}
#define TILE {{ tile }}

// The mask starts at a multiple of 16, so that this is one wide load.
static uint4 sixteen(global const uchar *mask, long at, long size)
{
    if (at + 16 <= size)
        return *(global const uint4 *)(mask + at);
    uchar last[16];
#pragma unroll
    for (int k = 0; k < 16; k++)
        last[k] = at + k < size ? mask[at + k] : 0;
    return as_uint4((uchar16)({% for k in range(16) %}last[{{ k }}]{{ ", " if not loop.last }}{% endfor %}));
}

static uint count_true(uint4 bytes)
{
    return (bytes.x + bytes.y + bytes.z + bytes.w) * 0x01010101u >> 24;
}
