{# Bisections of equal length, with no branch on the data. A work-item takes `batch` in step. #}
{% include "order.cl" %}

{% set scalar = syntax.scalar_type(dtype) %}
typedef {{ "long" if long_places else "uint" }} Place;

kernel void searchsorted(
    global const {{ scalar }} *sorted, const long sorted_offset, const long length,
    global const {{ scalar }} *queries, const long queries_offset, global long *places, const long count)
{
    const long start = get_global_id(0) * {{ batch }};
    if (start >= count)
        return;
    const int size = {{ "min(count - start, %dL)" % batch if batch > 1 else 1 }};
    sorted = {{ syntax.advance(dtype, "sorted", "sorted_offset") }};
    Value query[{{ batch }}];
    Place low[{{ batch }}];
    for (int k = 0; k < size; k++) {
        query[k] = fetch(queries, queries_offset + start + k);
        low[k] = 0;
    }
    // Each answer is one of the `choices` places from `low` on.
    for (Place choices = length + 1; choices > 1; choices -= choices / 2) {
        const Place step = choices / 2;
        for (int k = 0; k < size; k++) {
            const Value value = fetch(sorted, low[k] + step - 1);
            low[k] += step & -(Place){{ "!before(query[k], value)" if right else "before(value, query[k])" }};
        }
    }
    for (int k = 0; k < size; k++)
        places[start + k] = low[k];
}
