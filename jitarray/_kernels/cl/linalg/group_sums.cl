{# Several sums over a work-group at once, in two rounds. Include group.cl first. #}
#define TEAMS {{ [group, 16] | min }}
typedef local Number (*Sums)[GROUP + TEAMS];

// Once each item has put its terms into the first `lines` of `sums`, this readies `total`.
static __attribute__((always_inline)) void add_up(Sums sums, int lines)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(place, 0, lines * TEAMS) {
        Number sum = 0;
#pragma unroll
        for (int k = 0; k < GROUP; k += TEAMS)
            sum += sums[place / TEAMS][place % TEAMS + k];
        sums[place / TEAMS][GROUP + place % TEAMS] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

static Number total(Sums sums, int line)
{
    Number sum = 0;
#pragma unroll
    for (int k = 0; k < TEAMS; k++)
        sum += sums[line][GROUP + k];
    return sum;
}
