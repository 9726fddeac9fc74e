{# The first pass of a stable merge sort: each work-item sorts one short run of a row. Counting
   the elements that precede each one takes no branch on the data. #}
{% include "order.cl" %}

{% set scalar = syntax.scalar_type(dtype) %}

kernel void sort_runs(
    global const {{ scalar }} *input, const long offset, global {{ scalar }} *output,
{% if with_places %}
    global long *output_places,
{% endif %}
    const long length, const long runs, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    const long start = id % runs * {{ run }}, first = id / runs * length + start;
    const int count = min(length - start, (long){{ run }});
    Value values[{{ run }}];
    for (int k = 0; k < count; k++)
        values[k] = fetch(input, offset + first + k);
    for (int k = 0; k < count; k++) {
        int rank = 0;
        for (int j = 0; j < k; j++)
            rank += !before(values[k], values[j]);
        for (int j = k + 1; j < count; j++)
            rank += before(values[j], values[k]);
        put(output, first + rank, values[k]);
{% if with_places %}
        output_places[first + rank] = start + k;
{% endif %}
    }
}
