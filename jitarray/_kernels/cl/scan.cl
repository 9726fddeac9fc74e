{# The array is outer x length x inner, and a work-item folds one chunk of the middle axis. #}
{% include "state.cl" %}

{% set item = "State" if stage.reads_states else syntax.scalar_type(stage.dtype) %}

kernel void scan(
    global const {{ item }} *input, const long offset, global State *chunk_states,
{% if writes_all %}
    global {{ item }} *output,
{% endif %}
    const long length, const long inner, const long chunk, const long chunks, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    const long column = id % inner, part = id / inner % chunks, outer = id / inner / chunks;
    const long start = part * chunk, end = min(length, start + chunk);
    State total = identity();
{% if writes_all %}
    if (part > 0)
        total = chunk_states[id - inner];
{% endif %}
    for (long k = start; k < end; k++) {
        const long at = (outer * length + k) * inner + column;
{% if stage.reads_states %}
        total = merge(total, input[offset + at]);
{% else %}
        total = merge(total, lift({{ syntax.load_one(stage.dtype, 1, "input", "offset + at") }}));
{% endif %}
{% if writes_all and stage.reads_states %}
        output[at] = total;
{% elif writes_all %}
        const {{ syntax.value_type(stage.dtype, 1) }} result = finish(total, 0, 0);
        {{ syntax.store_one(stage.dtype, "output", "at", "result", None) }}
{% endif %}
    }
{% if not writes_all %}
    chunk_states[id] = total;
{% endif %}
}
