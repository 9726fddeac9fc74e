{# The element of one rank in each run of `length` along a row. The row is given in sorted order,
   with the place that each element came from, so a run's own elements are those with places in it.

   A work-item takes a stretch of runs. From one to the next, one element leaves and one joins, and
   the answer moves to a neighbour in sorted order. `orders` is the inverse of `places`. #}
{% set scalar = syntax.scalar_type(dtype) %}
#define IN_RUN(at) ((uint)(places[at] - run) < (uint)length)

kernel void walk(
    global const {{ scalar }} *sorted, global const int *places, global const int *orders,
    global {{ scalar }} *out, const int size, const int length, const int rank, const int stretch,
    const int stretches, const long count)
{
    const long item = get_global_id(0);
    if (item >= count)
        return;
    const long row = item / stretches;
    const int runs = size - length + 1, first = (item - row * stretches) * stretch;
    sorted += row * size, places += row * size, orders += row * size, out += row * runs;
    // `below` counts the run's elements that come before `at`.
    int at = 0, below = 0;
    for (int run = first; run < min(first + stretch, runs); run++) {
        if (run > first)
            below += (orders[run + length - 1] < at) - (orders[run - 1] < at);
        while (below > rank) {
            at--;
            below -= IN_RUN(at);
        }
        for (int own; (own = IN_RUN(at)) + below <= rank; at++)
            below += own;
        out[run] = sorted[at];
    }
}
