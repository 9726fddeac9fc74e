{# For one column, a work-group reads all the terms of a tile side by side, and joins them in local
   memory. For more, a work-item makes one result, and its neighbours read the same rows. #}
{% include "segments/operands.cl" %}
{% if wide %}
    const long place = get_global_id(0), segment = place / columns, column = place - segment * columns;
    if (segment >= count)
        return;
    Value total = NEUTRAL;
    const Offset stop = offsets[segment + 1];
#pragma unroll 4
    for (Offset k = offsets[segment]; k < stop; k++) {
        const Value term = WEIGHED(READ(values, ROW(k) * columns + column), k);
        total = JOIN(total, term);
    }
    WRITE(total, place);
{% else %}
{% set rounds = room // group %}
    local Value terms[{{ room }}], shares[{{ group }}];
    const int id = get_local_id(0);
    tiles += 2 * get_group_id(0);
    const Offset first = tiles[0], base = tiles[1];
    const int segments = tiles[2] - first, size = tiles[3] - base;
    offsets += first;

    // Where segments are few, each is shared among several items.
    const int lanes = segments ? clamp({{ group }} / segments, 1, most_lanes) : 1, own = id / lanes, lane = id % lanes;
    int start = 0, stop = 0;
    if (own < segments)
        start = offsets[own] - base, stop = offsets[own + 1] - base;
    if (size) {
        // No load is under a condition, so that they wait for memory together.
        Value loaded[{{ rounds }}];
#pragma unroll
        for (int r = 0; r < {{ rounds }}; r++) {
            const Offset k = base + min(id + r * {{ group }}, size - 1);
            loaded[r] = WEIGHED(READ(values, ROW(k)), k);
        }
#pragma unroll
        for (int r = 0; r < {{ rounds }}; r++)
            terms[id + r * {{ group }}] = loaded[r];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    Value total = NEUTRAL;
    for (int k = start + lane; k < stop; k += lanes)
        total = JOIN(total, terms[k]);
    if (lanes > 1 && own < segments)
        shares[lane * segments + own] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < segments) {
        if (lanes > 1) {
            total = shares[id];
            for (int k = 1; k < lanes; k++)
                total = JOIN(total, shares[k * segments + id]);
        }
        WRITE(total, first + id);
    }
    for (int segment = id + {{ group }}; segment < segments; segment += {{ group }}) {
        total = NEUTRAL;
        for (int k = offsets[segment] - base, end = offsets[segment + 1] - base; k < end; k++)
            total = JOIN(total, terms[k]);
        WRITE(total, first + segment);
    }
{% endif %}
}
