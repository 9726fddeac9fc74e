{# A work-item takes the segments of one tile, and joins each one's terms in their order. #}
{% include "segments/operands.cl" %}
{% if wide %}
    const long blocks = (columns + {{ block - 1 }}) / {{ block }}, tile = get_group_id(0) / blocks;
    const long left = get_group_id(0) % blocks * {{ block }}, right = min(columns, left + {{ block }});
    for (long segment = tiles[2 * tile]; segment < tiles[2 * tile + 2]; segment++) {
        const long start = offsets[segment], stop = offsets[segment + 1];
        long column = left;
{% for lanes in (16, 4) if dtype.kind != "c" %}
{% set vector = syntax.vector(syntax.scalar_type(dtype), lanes) %}
        for (; column + {{ lanes }} <= right; column += {{ lanes }}) {
            {{ vector }} total = NEUTRAL;
            for (long k = start; k < stop; k++) {
                const {{ vector }} term = vload{{ lanes }}(0, values + ROW(k) * columns + column){{ "" if weight is none else " * (Part)weights[k]" }};
                total = JOIN(total, term);
            }
            vstore{{ lanes }}(total, 0, results + segment * columns + column);
        }
{% endfor %}
        for (; column < right; column++) {
            Value total = NEUTRAL;
            for (long k = start; k < stop; k++) {
                const Value term = WEIGHED(READ(values, ROW(k) * columns + column), k);
                total = JOIN(total, term);
            }
            WRITE(total, segment * columns + column);
        }
    }
{% else %}
    tiles += 2 * get_group_id(0);
    const long last = tiles[2];
    long k = tiles[1];
    for (long segment = tiles[0]; segment < last; segment++) {
{% if prefetch %}
        {{ "__builtin_prefetch(indices + k + 1024, 0, 2);" if index else syntax.prefetch(dtype, 1, syntax.advance(dtype, "values", "k"))[0] }}
        {{ "" if weight is none else syntax.prefetch(weight, 1, syntax.advance(weight, "weights", "k"))[0] }}
{% endif %}
        Value total = NEUTRAL;
        for (const long stop = offsets[segment + 1]; k < stop; k++) {
            const Value term = WEIGHED(READ(values, ROW(k)), k);
            total = JOIN(total, term);
        }
        WRITE(total, segment);
    }
{% endif %}
}
