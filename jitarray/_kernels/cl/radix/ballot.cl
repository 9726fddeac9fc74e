{# On NVIDIA, the lanes of a warp whose `value` is zero or not, as this lane's is. #}
static uint lanes_alike(uint value)
{
    uint lanes;
    asm volatile(
        "{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, 0xffffffff;"
        "@!set not.b32 %0, %0; }" : "=r"(lanes) : "r"(value));
    return lanes;
}

#define TEAM_SYNC() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
