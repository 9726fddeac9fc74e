{# Each work-group's items add 1 to what another item of the group before has left. #}
{% include "fft/relay.cl" %}

kernel void relay_probe(global uint *tally, global uint *sums)
{
    local uint dealt;
    const uint ticket = take_ticket(tally, &dealt), id = get_local_id(0), size = get_local_size(0);
    await_groups(tally, ticket);
    sums[ticket * size + id] = (ticket ? sums[ticket * size - 1 - id] : 0) + 1;
    hand_on(tally);
}
