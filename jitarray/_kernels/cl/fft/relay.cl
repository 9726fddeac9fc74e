{# How the work-groups of one launch hand their results on, on NVIDIA. `tally` counts those that have
   begun and those that have ended. It is zero between launches. #}
#define ENDED {{ tally_words - 1 }}

// OpenCL's own fences reach no further than a work-group.
static void fence_device(void)
{
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
}

// Tickets are dealt in order, so a group waits only for those that are already running.
static uint take_ticket(global uint *tally, local uint *dealt)
{
    if (get_local_id(0) == 0)
        *dealt = atomic_inc(tally);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *dealt;
}

static void await_groups(volatile global uint *tally, uint count)
{
    if (get_local_id(0) == 0) {
        while (tally[ENDED] < count) {}
        fence_device();
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
}

static void hand_on(global uint *tally)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        fence_device();
        atomic_inc(tally + ENDED);
    }
}

// In place of `hand_on`, for the groups that none waits for.
static void sign_off(global uint *tally)
{
    if (get_local_id(0) == 0 && atomic_inc(tally + ENDED) == get_num_groups(0) - 1)
        tally[0] = tally[ENDED] = 0;
}
