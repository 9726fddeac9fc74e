{# The QR algorithm with two shifts a sweep, for a Hessenberg matrix whose norm is near 1. #}
{% include "linalg/schur_bulges.cl" %}

#define TINY (REAL_SMALLEST / REAL_EPSILON)
// Sweeps without a deflation after which to try other shifts, and to ask only for an error that is
// small beside the whole matrix.
#define PATIENCE 10
#define LONG_STALL 30

// Whether h[k, k - 1] may be dropped. The second test, by Ahues and Tisseur, spares the small
// eigenvalues of a graded matrix.
static bool negligible(global const Number *h, long ld, int k, int high, int stalled)
{
    const Pair p = pair_at(h, ld, k - 1);
    const Real below = taxicab(p.c);
    if (below <= (stalled < LONG_STALL ? TINY : REAL_EPSILON))
        return true;
    Real near = taxicab(p.a) + taxicab(p.d);
    if (near == 0)
        near = (k > 1 ? taxicab(AT(k - 1, k - 2)) : 0) + (k + 1 < high ? taxicab(AT(k + 1, k)) : 0);
    if (below > REAL_EPSILON * near)
        return false;
    const Real beside = taxicab(p.b), last = taxicab(p.d), gap = taxicab(p.a - p.d);
    const Real scale = unit_scale(fmax(fmax(below, beside), fmax(last, gap)));
    return below * scale * beside <= fmax(TINY, REAL_EPSILON * (last * scale * gap));
}

// Splits off the last unreduced block of the rows before `high`, and returns its first row.
static int split_block(global Number *h, long ld, int high, int stalled, local Number *scratch)
{
    int low = high - 1 - get_local_id(0);
    while (low > 0 && !negligible(h, ld, low, high, stalled))
        low -= GROUP;
    low = group_max(max(low, 0), scratch);
    SYNC();
    if (low > 0 && get_local_id(0) == 0)
        AT(low, low - 1) = 0;
    SYNC();
    return low;
}

// Shifts that owe nothing to the matrix's symmetries, for when those stall the usual ones.
static Pair unusual_shifts(global const Number *h, long ld, int k, int attempt)
{
    const Real size = taxicab(AT(k, k - 1)) + taxicab(AT(k - 1, k - 2));
    const Real turn = (attempt * 7 % 11 - 4.5f) * 0.15f;
    const Number centre = AT(k, k) + number(turn, 0.3f) * size;
    const Pair shifts = {centre, number(-0.4f * size, 0), number(size, 0), centre};
    return shifts;
}

static Pair next_shifts(global const Number *h, long ld, int high, int stalled)
{
    if (stalled % PATIENCE == PATIENCE - 1)
        return unusual_shifts(h, ld, high - 1, stalled / PATIENCE);
    const Pair last = pair_at(h, ld, high - 2);
    if (stalled < PATIENCE / 2)
        return last;
    // Two different shifts may each be as near to one eigenvalue as to another.
    const Roots roots = roots_of(last);
    const Pair twice = {roots.second, number(0, 0), number(0, 0), roots.second};
    return roots.conjugates ? last : twice;
}

// If `wanted`, makes the 2 x 2 block at k triangular, unless a real one has complex eigenvalues.
static void split_pair(global Number *h, long ld, int k, Reach reach, bool wanted)
{
    Roots roots;
    Mirror m;
    if (wanted) {
        roots = roots_of(pair_at(h, ld, k));
        m = mirror_of(roots.lead, AT(k + 1, k), number(0, 0));
        wanted = !roots.conjugates;
    }
    SYNC();
    if (wanted)
        reflect_rows(h, ld, k, reach.right, m, false, GROUP);
    SYNC();
    if (wanted)
        reflect_columns(h, ld, k, reach.top, k + 2, m, false, GROUP);
    SYNC();
    if (wanted && get_local_id(0) == 0) {
        AT(k, k) = roots.first;
        AT(k + 1, k) = 0;
        AT(k + 1, k + 1) = roots.second;
    }
    SYNC();
}

// Brings h to Schur form, and returns whether it converged. With no rows `above` to gather the
// transformation, only the diagonal blocks are kept right.
static bool schur_form(
    global Number *h, long ld, int above, int n, local Mirror *mirror, local Number *scratch)
{
    int high = n, stalled = 0;
    while (high > 0 && stalled < {{ max_stall }}) {
        const int low = split_block(h, ld, high, stalled, scratch);
        const Reach reach = {above ? -above : low, above ? n : high};
        const bool done = high - low <= 2;
        Pair shifts;
        if (!done)
            shifts = next_shifts(h, ld, high, stalled);
        chase(h, ld, low, high, reach, low, done ? low : high - 1, 1, &shifts, mirror);
        split_pair(h, ld, low, reach, high - low == 2);
        high = done ? low : high;
        stalled = done ? 0 : stalled + 1;
    }
    return high == 0;
}
