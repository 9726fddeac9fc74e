{# The element of one rank in each run of `length` along a row. The row is given sorted, and
   `orders` has the place there of each of its elements.

   A work-item takes a stretch of runs, and marks the present one's places with bits. From one run to
   the next, one element leaves and one joins, so the answer moves to a neighbouring mark. #}
{% set scalar = syntax.scalar_type(dtype) %}
#define FLIP(at) marks[(at) >> 6] ^= 1UL << ((at) & 63)

// The first mark from `at` on, and the last one up to `at`. There must be one.
static int mark_from(global const ulong *marks, int at)
{
    int word = at >> 6;
    ulong bits = marks[word] & (~0UL << (at & 63));
    while (!bits)
        bits = marks[++word];
    return 64 * word + 63 - (int)clz(bits & -bits);
}

static int mark_up_to(global const ulong *marks, int at)
{
    int word = at >> 6;
    ulong bits = marks[word] & (~0UL >> (63 - (at & 63)));
    while (!bits)
        bits = marks[--word];
    return 64 * word + 63 - (int)clz(bits);
}

kernel void walk(
    global const {{ scalar }} *sorted, global const int *orders, global ulong *marks,
    global {{ scalar }} *out, const int size, const int length, const int rank, const int stretch,
    const int stretches, const int words, const long count)
{
    const long item = get_global_id(0);
    if (item >= count)
        return;
    const long row = item / stretches;
    const int runs = size - length + 1, first = (item - row * stretches) * stretch;
    sorted += row * size, orders += row * size, marks += item * words, out += row * runs;
    for (int word = 0; word < words; word++)
        marks[word] = 0;
    for (int k = first; k < first + length - 1; k++)
        FLIP(orders[k]);
    // `below` counts the marks before `at`.
    int at = 0, below = 0;
    for (int run = first; run < min(first + stretch, runs); run++) {
        const int joining = orders[run + length - 1], leaving = orders[run];
        FLIP(joining);
        for (below += joining < at; below > rank; below--)
            at = mark_up_to(marks, at - 1);
        for (; below < rank; below++)
            at = mark_from(marks, at) + 1;
        at = mark_from(marks, at);
        out[run] = sorted[at];
        FLIP(leaving);
        below -= leaving < at;
    }
}
