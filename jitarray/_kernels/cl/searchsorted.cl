{% include "order.cl" %}

{% set scalar = syntax.scalar_type(dtype) %}

kernel void searchsorted(
    global const {{ scalar }} *sorted, const long sorted_offset, const long length,
    global const {{ scalar }} *queries, const long queries_offset,
    global long *places, const int right, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    const Value query = fetch(queries, queries_offset + id);
    long low = 0, high = length;
    while (low < high) {
        const long middle = (low + high) / 2;
        const Value value = fetch(sorted, sorted_offset + middle);
        const bool after = right ? !before(query, value) : before(value, query);
        low = after ? middle + 1 : low;
        high = after ? high : middle;
    }
    places[id] = low;
}
