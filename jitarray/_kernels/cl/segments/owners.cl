{# For each term, the segment that has it. A work-item bisects for its first, and walks on. #}
typedef {{ syntax.scalar_type(dtype) }} Index;

kernel void owners(
    global const Index *offsets, const long offsets_offset, const long count,
    global Index *found, const long terms)
{
    const long first = get_global_id(0) * {{ chunk }};
    if (first >= terms)
        return;
    offsets += offsets_offset;
    Index segment = 0;
    for (Index choices = count, step; choices > 1; choices -= step) {
        step = choices / 2;
        segment += offsets[segment + step] <= first ? step : 0;
    }
{% if chunk == 1 %}
    found[first] = segment;
{% else %}
    for (long k = first, last = min(terms, first + {{ chunk }}); k < last && segment < count; segment++)
        for (const long stop = min(last, (long)offsets[segment + 1]); k < stop; k++)
            found[k] = segment;
{% endif %}
}
