{# A stable counting sort of one tile's digits by 256 work-items. Each team of 32 takes a stretch
   of the tile, 32 elements a round, and counts the digits that it has seen. #}
{% include "group_prefix.cl" %}
{% if ballots %}
{% include "radix/ballot.cl" %}
{% else %}
#define TEAM_SYNC() barrier(CLK_LOCAL_MEM_FENCE)
{% endif %}
#define ROUNDS {{ rounds }}
#define TILE (256 * ROUNDS)
#define TEAMS 8
#define EACH_ROUND(k) _Pragma("unroll") for (int k = 0; k < ROUNDS; k++)

static int held_at(int round)
{
    const int id = get_local_id(0);
    return id / 32 * 32 * ROUNDS + id % 32 + round * 32;
}

// Replaces each digit with its place in the sorted tile, and returns where the digit with this
// item's number starts. `seen` and `voters` have 256 places for each team.
static uint rank_digits(uint *digits, local ushort *seen, local uint *voters, local uint *scratch)
{
    const int id = get_local_id(0), team = id / 32 * 256;
    const uint own_bit = 1u << id % 32;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < TEAMS; k++) {
        seen[k * 256 + id] = 0;
{% if not ballots %}
        voters[k * 256 + id] = 0;
{% endif %}
    }
    barrier(CLK_LOCAL_MEM_FENCE);

{% if ballots %}
#pragma unroll
{% endif %}
    for (int k = 0; k < ROUNDS; k++) {
        const uint digit = digits[k];
{% if ballots %}
        const uint alike = {% for bit in range(8) %}lanes_alike(digit & {{ 2 ** bit }}){{ " & " if not loop.last }}{% endfor %};
{% else %}
        atomic_or(voters + team + digit, own_bit);
        TEAM_SYNC();
        const uint alike = voters[team + digit];
{% endif %}
        const uint rank = seen[team + digit] + popcount(alike & (own_bit - 1));
        TEAM_SYNC();
        if (alike >> 1 < own_bit) {
            seen[team + digit] = rank + 1;
{% if not ballots %}
            voters[team + digit] = 0;
{% endif %}
        }
        TEAM_SYNC();
        digits[k] = rank << 8 | digit;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint earlier[TEAMS], total = 0;
#pragma unroll
    for (int k = 0; k < TEAMS; k++) {
        earlier[k] = total;
        total += seen[k * 256 + id];
    }
    const uint start = sum_before(total, scratch);
#pragma unroll
    for (int k = 0; k < TEAMS; k++)
        seen[k * 256 + id] = start + earlier[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROUND(k)
        digits[k] = (digits[k] >> 8) + seen[team + (digits[k] & 255)];
    return start;
}
