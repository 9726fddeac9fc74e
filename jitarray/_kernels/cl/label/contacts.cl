{# Calls `unite` for each pair of runs that touch: one in a word, and one in an earlier row from
   `first_row` up to `last_row`. The family defines `unite` and `Forest`.

   `table` has the sizes of the leading axes, last first. Then for each earlier row that the
   structure reaches, it has how far back that is, the `edges` at which it doesn't exist, and a bit
   for each of the three columns that are reached there. #}
{% include "label/runs.cl" %}

// Two bits for each leading axis: whether the row is the first there, and whether the last.
static long edges_of(uint row, global const long *table, int axes)
{
    long edges = 0;
    for (int k = 0; k < axes; k++) {
        const uint size = table[k], rest = row / size, at = row - rest * size;
        edges |= (long)((at == 0) + 2 * (at == size - 1)) << 2 * k;
        row = rest;
    }
    return edges;
}

static void unite_contacts(
    Forest *forest, global const uint2 *words, global const int *ends, global const long *moves,
    int move_count, int joined, int row_words, int row, int place, long edges, int first_row, int last_row)
{
    const int word = row * row_words + place, end = ends[word];
    const uint2 own = words[word];
    for (int m = 0; own.x && m < move_count; m++) {
        const int other_row = row - moves[3 * m], columns = moves[3 * m + 2];
        if (edges & moves[3 * m + 1] || other_row < first_row || other_row >= last_row)
            continue;
        const int other = other_row * row_words + place, other_end = ends[other];
        const uint2 above = words[other];
        // Two runs are united once: where the later of them starts.
        if (columns & 2) {
            for (uint left = own.x & above.x & (own.y | above.y); left; left &= left - 1) {
                const int bit = popcount(~left & (left - 1));
                unite(forest, run_at(own.y, end, bit), run_at(above.y, other_end, bit));
            }
        }
        for (int side = 0; side < 3; side += 2) {
            if (!(columns >> side & 1))
                continue;
            const bool has_next = side ? place + 1 < row_words : place > 0;
            const uint2 next = has_next ? words[other + side - 1] : (uint2)0;
            const uint2 moved = side ? above >> 1 | next << 31 : above << 1 | next >> 31;
            uint left = own.x & moved.x & (own.y | moved.y);
            if (joined && columns & 2)
                left &= ~above.x & ~(side ? own.x >> 1 : own.x << 1);
            for (; left; left &= left - 1) {
                const int bit = popcount(~left & (left - 1));
                // The run at that column, or else the last before it, is one off at most.
                const int step = side ? moved.y >> bit & 1 : -(int)(above.y >> bit & 1);
                unite(forest, run_at(own.y, end, bit), run_at(above.y, other_end, bit) + step);
            }
        }
    }
}
