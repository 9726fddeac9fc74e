{# The sum of `value` over the earlier items of a work-group of at most 256. All items must call
   it, and pass a barrier before they call it again. #}
#define PREFIX_SCRATCH (256 + 16)

static uint sum_before(uint value, local uint *scratch)
{
    const int id = get_local_id(0);
    uint sum = 0;
    scratch[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < 15; k++)
        sum += k < (id & 15) ? scratch[(id & ~15) + k] : 0;
    if ((id & 15) == 15)
        scratch[256 + id / 16] = sum + value;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < 15; k++)
        sum += k < id / 16 ? scratch[256 + k] : 0;
    return sum;
}
