{# The nearest zero along one axis; of two, the first. `filled` lists the words that have any, and
   `ranks` counts those up to each word. #}
{% include "zeros/cost.cl" %}

#define LOWEST(bits) (31 - (int)clz((bits) & -(bits)))
#define HIGHEST(bits) (31 - (int)clz(bits))

kernel void first_axis(
    global const uint *words, global const long *ranks, global const long *filled, const long filled_count,
    global Cost *costs, global int *places, const int with_places,
    const {{ syntax.scalar_type(dtype) }} spacing, const {{ syntax.scalar_type(dtype) }} far,
    const int length, const long inner, const int line_words, const long count)
{
    if (get_global_id(0) >= count)
        return;
{% include "zeros/word.cl" %}
    const uint bits = words[word];
    const long line = word - place, rank = ranks[word], earlier = rank - (bits != 0) - 1;
    const long left = earlier >= 0 ? filled[earlier] : -1, right = rank < filled_count ? filled[rank] : -1;
    const int before = left >= line ? 32 * (left - line) + HIGHEST(words[left]) : -1;
    const int after = right >= 0 && right < line + line_words ? 32 * (right - line) + LOWEST(words[right]) : -1;
    for (int k = 0; k < size; k++) {
        const uint below = bits << (31 - k), above = bits >> k;
        const int at = start + k;
        const int low = below ? at - (int)clz(below) : before, high = above ? at + LOWEST(above) : after;
        // As unsigned numbers, so that a missing zero is farther than any other.
        const int nearest = ((uint)(at - low) | low >> 31) <= ((uint)(high - at) | high >> 31) ? low : high;
        const Cost gap = (at - nearest) * spacing;
        costs[first + k * inner] = nearest < 0 ? far : OF_GAP(gap);
        if (with_places)
            places[first + k * inner] = max(nearest, 0);
    }
}
