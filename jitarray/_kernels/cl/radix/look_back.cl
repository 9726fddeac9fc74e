{# How the work-groups of one launch learn from each other where their digits go. Each tile has a
   note for each digit: first its own count, and once settled, where the next tile's elements go.
   Every pass rewrites all notes, so a bit that alternates tells the fresh ones. #}
#define FRESH (1u << 31)
#define SETTLED (1u << 30)
#define AT_ONCE 4

// Tiles are dealt in order, so a group waits only for those that are already running.
static uint next_tile(global uint *dealt, local uint *own)
{
    if (get_local_id(0) == 0)
        *own = atomic_inc(dealt);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *own;
}

static uint fresh_in(int pass)
{
    return pass & 1 ? 0 : FRESH;
}

// The sum of the `earlier` notes before `own`, back to a settled one. The first is never otherwise.
static uint look_back(volatile global const uint *own, int earlier, int pass)
{
    uint sum = 0;
    for (int back = 1;;) {
        uint notes[AT_ONCE];
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++)
            notes[k] = own[-256 * min(back + k, earlier)];
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++) {
            if ((notes[k] & FRESH) != fresh_in(pass))
                break;
            sum += notes[k];
            if (notes[k] & SETTLED)
                return sum & (SETTLED - 1);
            back++;
        }
    }
}
