{% include "mask_tile.cl" %}
{% if group > 1 %}
{% include "group_prefix.cl" %}
{% endif %}

kernel void mask_count(global const uchar *mask, const long size, global long *counts)
{
    const long tile = get_group_id(0), start = tile * TILE;
{% if group > 1 %}
    local uint scratch[PREFIX_SCRATCH];
{% set share = tile // group %}
{% if share == 16 %}
    const uint own = count_true(sixteen(mask, start + 16 * get_local_id(0), size));
{% else %}
    uint own = 0;
    for (int at = 0; at < {{ share }}; at += 16)
        own += count_true(sixteen(mask, start + {{ share }} * get_local_id(0) + at, size));
{% endif %}
    const uint count = sum_before(own, scratch) + own;
    if (get_local_id(0) == {{ group - 1 }})
        counts[tile] = count;
{% else %}
    uint count = 0;
    for (long at = start; at < min(size, start + TILE); at += 16)
        count += count_true(sixteen(mask, at, size));
    counts[tile] = count;
{% endif %}
}
