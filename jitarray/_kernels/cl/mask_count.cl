{% include "mask_tile.cl" %}
{% if group > 1 %}
{% include "group_prefix.cl" %}
{% endif %}

// Each group takes `tiles` tiles, and notes its running count at the end of each.
kernel void mask_count(global const uchar *mask, const long size, const int tiles, global long *counts)
{
{% if group > 1 %}
    local uint scratch[PREFIX_SCRATCH];
{% endif %}
    uint count = 0;
    for (int turn = 0; turn < tiles; turn++) {
        const long tile = get_group_id(0) * tiles + turn, start = tile * TILE;
{% if group > 1 %}
{% set share = tile // group %}
        uint own = 0;
        for (int at = 0; at < {{ share }}; at += 16)
            own += count_true(sixteen(mask, start + {{ share }} * get_local_id(0) + at, size));
        count += sum_before(own, scratch) + own;
        if (get_local_id(0) == {{ group - 1 }})
            counts[tile] = count;
        barrier(CLK_LOCAL_MEM_FENCE);
{% else %}
        for (long at = start; at < min(size, start + TILE); at += 16)
            count += count_true(sixteen(mask, at, size));
        counts[tile] = count;
{% endif %}
    }
}
