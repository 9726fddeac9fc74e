{# How the kernel `name` opens, for the launches of two_stage.py. #}
{% include "linalg/band_blocks.cl" %}

kernel void {{ name }}(
    global Number *a, global Number *state, global Number *band, const long band_size,
    const int count, const long end, const long pitch, const long state_size, const int first,
    const int stop, int shares, const int groups)
{
    const long matrix = get_group_id(0) / groups, room = {{ lines }} * pitch;
    const int group = get_group_id(0) % groups;
    a += matrix * count * pitch;
    state += matrix * state_size;
    band += matrix * band_size;
