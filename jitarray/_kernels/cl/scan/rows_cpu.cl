{# A work-item scans a chunk of a row, or a few short rows, a vector at a time. It writes the
   chunk's total, or else every prefix. A row has few chunks, so each adds up those before it. #}
{% include "state.cl" %}

{% set dtype, scalar = stage.dtype, syntax.scalar_type(stage.dtype) %}
{% macro each_part() %}
{% for field in rule.fields %}{% for part in syntax.parts(field.dtype) %}
    {{ caller(field.name + part, syntax.vector(syntax.scalar_type(field.dtype), width)) | trim }}
{% endfor %}{% endfor %}
{% endmacro %}
static State scan_lanes(State a)
{
    const State none = identity();
    State b;
{% for gap in (1, 2, 4, 8) if gap < width %}
{% call(name, type) each_part() %}
    b.{{ name }} = ({{ type }})({% for k in range(width) %}{{ syntax.lane("none." + name, 0) if k < gap else syntax.lane("a." + name, k - gap) }}{{ ", " if not loop.last }}{% endfor %});
{% endcall %}
    a = merge(b, a);
{% endfor %}
    return a;
}

static State last_lane(State a)
{
{% call(name, type) each_part() %}
    a.{{ name }} = ({{ type }})({{ syntax.lane("a." + name, width - 1) }});
{% endcall %}
    return a;
}

static State read(global const {{ scalar }} *from)
{
{% if prefetch %}
    {{ syntax.prefetch(dtype, width, "from") | join(" ") }}
{% endif %}
    return lift({{ syntax.load_vector(dtype, width, "from", False) }});
}

kernel void scan_rows(
    global const {{ scalar }} *input, const long offset, global State *chunk_states,
    global {{ scalar }} *output, const int writes_all,
    const long rows, const long length, const long chunk, const long chunks, const long together)
{
    const long id = get_global_id(0), part = id % chunks, first_row = id / chunks * together;
    const long size = min(length - part * chunk, chunk);
    input = {{ syntax.advance(dtype, "input", "offset") }};
    for (long row = first_row; row < min(rows, first_row + together); row++) {
        long at = row * length + part * chunk;
        const long end = at + size;
        State total = identity();
        if (!writes_all) {
            // Only the last chunk can end inside a vector, and none needs its total.
            for (; at + {{ width }} <= end; at += {{ width }})
                total = merge(total, read({{ syntax.advance(dtype, "input", "at") }}));
            chunk_states[id] = last_lane(scan_lanes(total));
            return;
        }
        for (long k = id - part; k < id; k++)
            total = merge(total, chunk_states[k]);
        for (; at + {{ width }} <= end; at += {{ width }}) {
            const State prefixes = scan_lanes(read({{ syntax.advance(dtype, "input", "at") }}));
            {{ syntax.store_vector(dtype, width, syntax.advance(dtype, "output", "at"), "finish(merge(total, prefixes), 0, 0)", False) }}
            total = merge(total, last_lane(prefixes));
        }
        for (; at < end; at++) {
            total = merge(total, lift({{ syntax.load_one(dtype, width, "input", "at") }}));
            const {{ syntax.value_type(dtype, width) }} result = finish(total, 0, 0);
            {{ syntax.store_one(dtype, "output", "at", "result", 0) }}
        }
    }
}
