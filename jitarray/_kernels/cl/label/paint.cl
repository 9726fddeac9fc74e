{# Gives each element its run's number. A work-item takes a word on a CPU, and one bit on a GPU. #}
{% include "label/runs.cl" %}

kernel void paint(
    global const uint2 *words, global const int *ends, global const int *numbers, global int *labels,
    const int length, const int row_words, const long count)
{
    if (get_global_id(0) >= count)
        return;
    const uint word = get_global_id(0) / {{ items }}, row = word / row_words;
    const int column = 32 * (word - row * row_words), size = min(32, length - column), end = ends[word];
    const uint2 own = words[word];
    labels += (long)row * length + column;
{% if items > 1 %}
    const int bit = get_global_id(0) % 32;
    if (bit < size)
        labels[bit] = own.x >> bit & 1 ? numbers[run_at(own.y, end, bit)] : 0;
{% else %}
    if (size == 32 && (!own.x || own.x == ~0u && own.y < 2)) {
        const int16 number = own.x ? numbers[end - 1] : 0;
        vstore16(number, 0, labels);
        vstore16(number, 1, labels);
        return;
    }
    // Before the very first run, its number is read and masked out.
    const uint starts = end == popcount(own.y) ? own.y & own.y - 1 : own.y;
    global const int *number = numbers + max(end - 1 - (int)popcount(own.y), 0);
    if (size == 32) {
#pragma unroll
        for (int bit = 0; bit < 32; bit++)
            labels[bit] = *(number += starts >> bit & 1) & -(int)(own.x >> bit & 1);
        return;
    }
    for (int bit = 0; bit < size; bit++)
        labels[bit] = own.x >> bit & 1 ? numbers[run_at(own.y, end, bit)] : 0;
{% endif %}
}
