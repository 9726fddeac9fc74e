{# Copies reflectors into panels of blocks, with their ones and zeros. A work-group takes a panel,
   and finds its T too. That goes after the panel, followed by a block of scratch. #}
{% include "linalg/blocks.cl" %}

kernel void householder_pack(
    global const Number *vectors, const long offset, const long next, const long down,
    const long across, global const Number *taus, const long t_offset, const long t_next,
    const long t_step, global Number *v, const int rows, const int count, const long end)
{
    const int panels = (count + SIDE - 1) / SIDE;
    const long matrix = get_group_id(0) / panels, first = get_group_id(0) % panels * SIDE;
    vectors += offset + matrix * next;
    taus += t_offset + matrix * t_next;
    v += get_group_id(0) * (end + 2 * AREA);
    Number own_taus[SIDE];
    for (long j = first; j < first + SIDE; j++)
        own_taus[j - first] = j < count ? taus[j * t_step] : number(0, 0);
    for (long i = first; i < end / SIDE; i++)
        for (long j = first; j < first + SIDE; j++)
            v[i * SIDE + j - first] =
                j < i && i < rows && j < count ? vectors[i * down + j * across] : number(i == j, 0);
    find_triangle(v + first * SIDE, (end - first * SIDE) / AREA, own_taus, v + end, v + end + AREA);
}
