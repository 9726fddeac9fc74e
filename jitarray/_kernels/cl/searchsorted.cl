{# Bisections of equal length, with no branch on the data. A work-item takes `batch` in step. #}
{% include "order.cl" %}

{% set scalar = syntax.scalar_type(dtype) %}
{% set place = "long" if long_places else "uint" %}
typedef {{ place }} Place;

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
    const int padded = {{ "(size + 7) & ~7" if batch > 1 else 1 }};
    for (int k = 0; k < padded; k++) {
        query[k] = fetch(queries, queries_offset + start + min(k, size - 1));
        low[k] = 0;
    }
    // Each answer is one of the `choices` places from `low` on.
    for (Place choices = length + 1, step; choices > 1; choices -= step) {
        // A little off the middle, else in a length of 2**n the first probes share one cache set.
        step = choices / 2 - choices / 128;
{% if batch > 1 and dtype.kind != "c" and not by_bits %}
        // As vectors, since a CPU's compiler would turn a scalar choice back into a branch.
        global const Value *probe = sorted + step - 1;
        for (int k = 0; k < padded; k += 8) {
            const {{ scalar }}8 {{ "a" if right else "b" }} = vload8(0, query + k);
            const {{ scalar }}8 {{ "b" if right else "a" }} = ({{ scalar }}8)({% for j in range(8) %}probe[low[k + {{ j }}]]{{ ", " if not loop.last }}{% endfor %});
            const {{ place }}8 before = as_{{ place }}8(convert_{{ place.lstrip("u") }}8((a == a) & ~(b <= a)));
            vstore8(vload8(0, low + k) + ({{ "~" if right }}before & step), 0, low + k);
        }
{% else %}
        for (int k = 0; k < size; k++) {
            const Value value = fetch(sorted, low[k] + step - 1);
            low[k] += {{ "!before(query[k], value)" if right else "before(value, query[k])" }} ? step : 0;
        }
{% endif %}
    }
    for (int k = 0; k < size; k++)
        places[start + k] = low[k];
}
