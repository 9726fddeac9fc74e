{# The array is outer x length x inner. A work-item folds one chunk of the middle axis, for a strip
   of `vectors` vectors of the last. It writes the chunk's totals, or else every prefix. #}
{% include "state.cl" %}

{% set item = "State" if stage.reads_states else syntax.scalar_type(stage.dtype) %}
{% set step = 1 if stage.reads_states else width %}

kernel void scan_columns(
    global const {{ item }} *input, const long offset, global State *chunk_states,
    global {{ item }} *output, const int writes_all,
    const long length, const long inner, const long chunk, const long chunks, const long items)
{
    const long id = get_global_id(0), columns = (inner + {{ step - 1 }}) / {{ step }};
    if (id >= items)
        return;
    const long strips = (columns + {{ vectors - 1 }}) / {{ vectors }};
    const long line = strips > 1 ? id / strips : id, first = (id - line * strips) * {{ vectors }};
    const long outer = chunks > 1 ? line / chunks : line, part = line - outer * chunks;
    const long start = part * chunk, end = min(length, start + chunk);
    const int count = {{ "min(columns - first, %dL)" % vectors if vectors > 1 else 1 }};
    State totals[{{ vectors }}];
    for (int v = 0; v < count; v++) {
        totals[v] = identity();
        if (writes_all && part > 0)
            totals[v] = chunk_states[(line - 1) * columns + first + v];
    }
    for (long k = start; k < end; k++) {
        for (int v = 0; v < count; v++) {
            // The last vector of a row overlaps the one before it, and repeats some of its results.
            const long at = (outer * length + k) * inner + min((first + v) * {{ step }}, inner - {{ step }});
{% if stage.reads_states %}
            totals[v] = merge(totals[v], input[offset + at]);
            if (writes_all)
                output[at] = totals[v];
{% else %}
            global const {{ item }} *from = {{ syntax.advance(stage.dtype, "input", "offset + at") }};
            totals[v] = merge(totals[v], lift({{ syntax.load_vector(stage.dtype, width, "from", False) if width > 1 else syntax.load_one(stage.dtype, 1, "from", "0") }}));
            if (writes_all) {
                const {{ syntax.value_type(stage.dtype, width) }} result = finish(totals[v], 0, 0);
                {{ syntax.store_vector(stage.dtype, width, syntax.advance(stage.dtype, "output", "at"), "result", False) if width > 1 else syntax.store_one(stage.dtype, "output", "at", "result", None) }}
            }
{% endif %}
        }
    }
    if (!writes_all)
        for (int v = 0; v < count; v++)
            chunk_states[line * columns + first + v] = totals[v];
}
