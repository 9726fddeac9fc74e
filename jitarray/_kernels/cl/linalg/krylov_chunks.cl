{# Real vectors of n numbers, of which each work-group takes a chunk. It leaves its part of a sum
   in memory, and every group of the next launch adds those parts up for itself. #}
{% include "linalg/solver_packs.cl" %}

// Runs its body for the packs of this group's chunk, each with its place `i` and the count `left`.
#define EACH_PACK \
    for (long i = get_group_id(0) * chunk + get_local_id(0) * WIDTH, end = min(n, ((long)get_group_id(0) + 1) * chunk), left = end - i; \
         left > 0; i += GROUP * WIDTH, left = end - i)
#define AT(vector) load_pack((vector) + i, 1, left)

static __attribute__((always_inline)) Real chunk_sum(Pack sum, local Real *scratch)
{
    const Lanes lanes = {sum};
    Real total = 0;
    for (int k = 0; k < WIDTH; k++)
        total += lanes.numbers[k];
    return group_sum(total, scratch);
}
