{# Takes one more axis into the costs: for each point of a line, the best place on it to turn off.

   The first best place never falls as the point moves on. So a work-item takes 8 points that are
   `step` apart, and tries only the places between those which the `coarse` level found for its first
   point and for the next item's. The level with a step of 1 gives the costs. #}
{% include "zeros/cost.cl" %}
{% set cost = syntax.scalar_type(dtype) %}
{% set mask = syntax.mask_type(dtype, 1) %}

// How many places away one could still beat this cost, with room for rounding.
static int reach(Cost cost, Cost spacing, int length)
{
    const float places = {{ "sqrt((float)(cost / (spacing * spacing)))" if metric == "euclidean" else "cost / spacing" }};
    return places < 0.99f * length ? (int)(places * 1.001f) + 1 : length;
}

kernel void next_axis(
    global const Cost *costs, global const int *coarse, const int has_coarse,
    global Cost *results, global int *places, const int with_places,
    const {{ cost }} spacing, const {{ cost }} far,
    const int length, const uint inner, const int step, const uint line_items, const long count)
{
    if (get_global_id(0) >= count)
        return;
    const uint id = get_global_id(0), rest = id / inner, across = id - rest * inner;
    const uint outer = rest / line_items, item = rest - outer * line_items;
    const int points = (length - 1) / step + 1, size = min(8, points - 8 * (int)item);
    const int first = 8 * item * step, last = first + (size - 1) * step;
    costs += (long)outer * length * inner + across;
    const int low = has_coarse ? coarse[id] : first - min(first, reach(costs[first * inner], spacing, length));
    const int high = has_coarse && item + 1 < line_items
        ? coarse[id + inner] : last + min(length - 1 - last, reach(costs[last * inner], spacing, length));
    // Rounding may put two nearly equal choices out of order.
    const int from = min(low, high), to = max(low, high);

    const {{ cost }}8 own = convert_{{ cost }}8(first + min({{ syntax.lane_numbers("int", 8) }}, (int8)(size - 1)) * step - from);
    {{ cost }}8 best = far;
    {{ mask }}8 chosen = from;
#pragma unroll 4
    for (int place = from; place <= to; place++) {
        const {{ cost }}8 gap = (own - (Cost)(place - from)){{ " * spacing" if dtype.kind == "f" }};
        const {{ cost }}8 cost = JOINED(({{ cost }}8)costs[place * inner], OF_GAP(gap));
        chosen = cost < best ? ({{ mask }}8)place : chosen;
        best = min(best, cost);
    }
    const long at = ((long)outer * points + 8 * item) * inner + across;
    if (step == 1 && inner == 1 && size == 8 && at % 8 == 0 && !with_places) {
        *(global {{ cost }}8 *)(results + at) = best;
        return;
    }
{% for k in range(8) %}
    if ({{ k }} < size && step == 1)
        results[at + {{ k }}L * inner] = best.s{{ k }};
    if ({{ k }} < size && with_places)
        places[at + {{ k }}L * inner] = chosen.s{{ k }};
{% endfor %}
}
