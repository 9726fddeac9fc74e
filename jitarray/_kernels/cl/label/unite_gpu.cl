{# Union-find without locks, a word for each work-item. A parent is never later than its child, so
   each tree's root is its first run in whatever order the work is done. #}
typedef struct { global int *parents; int most_steps, budget; } Forest;

// Always climbs from the later run, so the root of a large tree is seldom touched.
static void unite(Forest *forest, int a, int b)
{
    int2 later = (int2)(a, -1), earlier = (int2)(b, -1);
    for (int step = 0; later.x != earlier.x && step < forest->most_steps && --forest->budget > 0; step++) {
        if (later.x < earlier.x) {
            const int2 swapped = later;
            later = earlier;
            earlier = swapped;
        }
        const int parent = atomic_cmpxchg(forest->parents + later.x, later.x, earlier.x);
        if (parent == later.x)
            break;
        // The run that the climb came from skips this one from now on.
        if (later.y >= 0)
            atomic_min(forest->parents + later.y, parent);
        later = (int2)(parent, later.x);
    }
}

{% include "label/contacts.cl" %}

kernel void unite_words(
    global int *parents, global const uint2 *words, global const int *ends,
    global const long *table, const int axes, const int move_count, const int joined,
    const int row_words, const int most_steps, const int budget, global int *unfinished, const long count)
{
    if (get_global_id(0) >= count)
        return;
    const uint word = get_global_id(0), row = word / row_words;
    Forest forest = {parents, most_steps, budget};
    unite_contacts(
        &forest, words, ends, table + axes, move_count, joined, row_words, row, word - row * row_words,
        edges_of(row, table, axes), 0, row);
    if (forest.budget <= 0)
        atomic_or(unfinished, 1);
}
