{% include "radix/ballot.cl" %}

kernel void ballot_probe(global uint *lanes)
{
    const uint alike = lanes_alike(get_local_id(0) & 4);
    TEAM_SYNC();
    if (get_local_id(0) == 37)
        *lanes = alike;
}
