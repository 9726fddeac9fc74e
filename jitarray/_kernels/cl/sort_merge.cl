{# Merges neighbouring sorted runs of each row. A work-item makes one chunk of the output, and
   finds by bisection where that chunk begins in the two runs. `chunk` divides 2 * `run`. #}
{% include "order.cl" %}

{% set scalar = syntax.scalar_type(dtype) %}

kernel void sort_merge(
    global const {{ scalar }} *input, global {{ scalar }} *output,
{% if with_places %}
    global const long *input_places, global long *output_places,
{% endif %}
    const long length, const long run, const long chunk, const long chunks, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    const long row = id / chunks * length, start = id % chunks * chunk;
    const long skipped = start & (2 * run - 1);
    const long left = row + start - skipped;
    const long middle = min(left + run, row + length), end = min(middle + run, row + length);

    long low = max(0L, skipped - (end - middle)), high = min(skipped, middle - left);
    while (low < high) {
        const long taken = (low + high) / 2;
        if (before(fetch(input, middle + skipped - 1 - taken), fetch(input, left + taken)))
            high = taken;
        else
            low = taken + 1;
    }

    long a = left + low, b = middle + skipped - low;
    const long stop = min(row + start + chunk, end);
    for (long at = row + start; at < stop; at++) {
        const Value from_a = fetch(input, min(a, end - 1)), from_b = fetch(input, min(b, end - 1));
        const bool take_b = (a >= middle) | ((b < end) & before(from_b, from_a));
        const long taken = take_b ? b : a;
        put(output, at, fetch(input, taken));
{% if with_places %}
        output_places[at] = input_places[taken];
{% endif %}
        a += !take_b;
        b += take_b;
    }
}
