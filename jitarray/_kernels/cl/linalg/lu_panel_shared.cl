{# lu_panel by several work-groups, with a row in each item's registers. At each step every group
   posts its best row, and all take the best of those. Rows go to their new places at the end. #}
#define PLACES 32768
{% include "linalg/lu_pivots.cl" %}
{% include "linalg/mail.cl" %}
#define EACH_COLUMN(c, step) _Pragma("unroll") for (int c = 0; c < PANEL; c += step)
// A group's boxes: a row, and its key.
#define BOXES (PANEL + 1)

// The best key among this warp's share of the groups, and this lane's number of its row.
static ulong best_posted(global Box *boxes, int parts, uint stamp, Number *entry)
{
    const int lane = get_local_id(0) % WARP;
    ulong best = 0;
    for (int start = get_local_id(0) / WARP; start < parts; start += 2 * WARPS) {
        global Box *near = boxes + start * BOXES, *far = start + WARPS < parts ? near + WARPS * BOXES : near;
        Contents keys[2], entries[2];
        AWAIT(peek(near + PANEL, stamp, keys) & peek(near + lane, stamp, entries)
              & (far == near || (peek(far + PANEL, stamp, keys + 1) & peek(far + lane, stamp, entries + 1))));
        if (keys[0].bits[0] > best)
            best = keys[0].bits[0], *entry = entries[0].number;
        if (far != near && keys[1].bits[0] > best)
            best = keys[1].bits[0], *entry = entries[1].number;
    }
    return best;
}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void lu_panel_shared(
    global Number *a, const long a_batch, const long a_row, global Box *mail, const int parts,
    global int *swaps, global Number *pivots, global uchar *failed,
    const int n, const int first, const int columns)
{
    local Number offered[WARPS][PANEL] __attribute__((aligned(16))), tops[WARPS][PANEL] __attribute__((aligned(16)));
    local ulong keys[WARPS], bests[WARPS];
    const long matrix = get_group_id(0) / parts;
    const int id = get_local_id(0), part = get_group_id(0) % parts, own = part * GROUP + id;
    a += matrix * a_batch + first * (a_row + 1);
    mail += matrix * 2 * parts * BOXES;

    // A row past the end counts as finished before the first.
    int place = own < n - first ? own : -1, singular = 0;
    Number x[PANEL];
    if (columns == PANEL && place >= 0) {
        EACH_COLUMN(c, WIDE) {
            const Wide some = {*(global const uint4 *)(a + own * a_row + c)};
#pragma unroll
            for (int k = 0; k < WIDE; k++)
                x[c + k] = some.numbers[k];
        }
    } else {
        EACH_COLUMN(c, 1)
            x[c] = place >= 0 && c < columns ? a[own * a_row + c] : (Number)0;
    }

    // Each step turns the columns by one, so that the loop needs no unrolling.
#pragma unroll 1
    for (int j = 0; j < PANEL; j++) {
        const ulong key = place >= j ? key_of(x[0], place) : 0, greatest = warp_greatest(key);
        if (key == greatest && key)
            EACH_COLUMN(c, 1)
                offered[id / WARP][c] = x[c];
        keys[id / WARP] = greatest;
        barrier(CLK_LOCAL_MEM_FENCE);
        global Box *boxes = mail + j % 2 * parts * BOXES;
        const uint stamp = first + j + 1;
        ulong chosen = 0;
        Number entry = 0;
        if (id < WARP) {
            const ulong each = keys[id % WARPS];
            chosen = warp_greatest(each);
            entry = offered[warp_greatest_half(each == chosen ? id % WARPS : 0)][id];
            const Contents letter = {chosen};
            if (parts > 1)
                post(boxes + part * BOXES + id, stamp, holding(entry));
            if (parts > 1 && id == 0)
                post(boxes + part * BOXES + PANEL, stamp, letter);
        }
        if (parts > 1)
            chosen = best_posted(boxes, parts, stamp, &entry);
        const int lane = id % WARP;
        tops[id / WARP][lane] = j + lane < columns && (lane == 0 || chosen >= PLACES) ? -entry : (Number)0;
        bests[id / WARP] = chosen;
        barrier(CLK_LOCAL_MEM_FENCE);
        const ulong each = bests[id % WARPS];
        chosen = warp_greatest(each);
        local const Number *top = tops[warp_greatest_half(each == chosen ? id % WARPS : 0)];
        const bool is_step = j < columns, eliminates = is_step && chosen >= PLACES;
        const int best = is_step ? ~chosen & (PLACES - 1) : j;
        singular |= is_step && !eliminates;
        place = place == best ? j : place == j ? best : place;
        const Number pivot = -top[0];
        if (is_step && own == 0) {
            swaps[matrix * n + first + j] = first + best;
            pivots[matrix * (n + 1) + first + j] = best == j ? pivot : -pivot;
        }
        const bool changes = eliminates && place > j;
        const Number quotient = divided(x[0], divisor_of(pivot));
        const Number factor = changes ? quotient : (Number)0, kept = changes ? quotient : x[0];
#pragma unroll
        for (int c = 1; c < PANEL; c++)
            x[c - 1] = times_plus(top[c], factor, x[c]);
        x[PANEL - 1] = kept;
    }

    if (columns == PANEL && place >= 0) {
        EACH_COLUMN(c, WIDE) {
            Wide some;
#pragma unroll
            for (int k = 0; k < WIDE; k++)
                some.numbers[k] = x[c + k];
            *(global uint4 *)(a + place * a_row + c) = some.bits;
        }
    } else if (place >= 0) {
        EACH_COLUMN(c, 1)
            if (c < columns)
                a[place * a_row + c] = x[c];
    }
    if (own == 0 && (singular || first == 0))
        failed[matrix] = singular;
}
