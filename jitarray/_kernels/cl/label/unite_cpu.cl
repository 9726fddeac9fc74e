{# Union-find in which a parent is never later than its child. A work-item has a slab of rows, and
   so their runs, to itself. Then one work-item unites the slabs across their `seams`. #}
typedef global int Forest;

static int root_of(Forest *parents, int run)
{
    // Two steps without a branch nearly always reach it.
    int root = parents[parents[run]];
    while (parents[root] != root)
        root = parents[root] = parents[parents[root]];
    return parents[run] = root;
}

static void unite(Forest *parents, int a, int b)
{
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[max(a, b)] = min(a, b);
}

{% include "label/contacts.cl" %}

kernel void unite_slabs(
    global int *parents, global const uint2 *words, global const int *ends,
    global const long *table, const int axes, const int move_count, const int joined,
    const int row_words, const int rows, const int slab, const int seams)
{
    const long first = seams ? slab : get_global_id(0) * slab;
    for (long start = first; start < (seams ? rows : first + 1); start += slab) {
        const int stop = min(start + (seams ? min(seams, slab) : slab), (long)rows);
        for (int row = start; row < stop; row++) {
            const long edges = edges_of(row, table, axes);
            if (!seams) {
                const int end = ends[(row + 1) * row_words - 1];
                for (int run = row ? ends[row * row_words - 1] : 0; run < end; run++)
                    parents[run] = run;
            }
            for (int place = 0; place < row_words; place++)
                unite_contacts(
                    parents, words, ends, table + axes, move_count, joined, row_words, row, place,
                    edges, seams ? 0 : start, seams ? start : rows);
        }
    }
}
