{# What the two kernels of a round share. Of the searches of a row that have one range, the first
   works for all. #}
{% include "select/range.cl" %}
#define GROUP {{ group }}

// Before the first round every range is whole, and `searches` holds nothing yet.
static Search search_at(global const Search *searches, long at, int later)
{
    Search search = {0, TOP, 0};
    if (later)
        search = searches[at];
    return search;
}

static bool leads(global const Search *searches, long at, int count, int later)
{
    const Search own = search_at(searches, at, later);
    bool first = own.low < own.high;
    for (long k = at - at % count; k < at; k++)
        first &= !same_range(search_at(searches, k, later), own);
    return first;
}

{% if group > 1 %}
// The least x and the greatest y in the work-group. All items must call it.
static __attribute__((always_inline)) ulong2 group_ends(ulong2 ends, local ulong2 *scratch)
{
    const int id = get_local_id(0);
    scratch[id] = ends;
    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < gap) {
            const ulong2 a = scratch[id], b = scratch[id + gap];
            scratch[id] = (ulong2)(min(a.x, b.x), max(a.y, b.y));
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return scratch[0];
}
{% endif %}
