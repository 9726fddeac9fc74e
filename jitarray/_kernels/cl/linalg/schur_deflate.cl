{# Early deflation, after Braman, Byers and Mathias (2002). Brings the last window of the unsolved
   rows to Schur form, which turns the element before it into a spike. Eigenvalues at the end whose
   part of the spike is negligible are solved; the others become shifts. One work-group runs it.
   `state` gets the last unreduced block's bounds, the number of bulges, and whether all went well. #}
{% include "linalg/schur_iteration.cl" %}
{% include "linalg/schur_window.cl" %}

static int block_ending_at(global const Number *h, long ld, int stop)
{
    return stop > 1 && larger_part(AT(stop - 1, stop - 2)) != 0 ? 2 : 1;
}

// How many rows of a window in Schur form remain coupled to the element `link` before it.
static int coupled_rows(global const Number *h, long ld, int size, Real link, int stalled)
{
    int kept = size;
    while (kept > 0) {
        const int k = kept - block_ending_at(h, ld, kept), last = kept - 1;
        Real value = taxicab(AT(last, last));
        if (k < last)
            value += sqrt(taxicab(AT(k, last))) * sqrt(taxicab(AT(last, k)));
        const Real spike = link * fmax(taxicab(AT(-size, k)), taxicab(AT(-size, last)));
        const Real least = stalled < LONG_STALL ? TINY : REAL_EPSILON;
        if (spike > fmax(least, REAL_EPSILON * (value > 0 ? value : link)))
            break;
        kept = k;
    }
    return kept;
}

// Pairs up the eigenvalues before row `stop`, the last first, and returns the number of pairs.
static int list_shifts(global const Number *h, long ld, int stop, global Pair *shifts, int wanted)
{
    int count = 0, single = -1;
    while (stop > 0 && count < wanted) {
        const int rows = block_ending_at(h, ld, stop);
        stop -= rows;
        if (rows == 2) {
            shifts[count++] = pair_at(h, ld, stop);
        } else if (single < 0) {
            single = stop;
        } else {
            const Pair both = {AT(stop, stop), number(0, 0), number(0, 0), AT(single, single)};
            shifts[count++] = both;
            single = -1;
        }
    }
    return count;
}

kernel void schur_deflate(
    global Number *h, const long offset, const long ld, global Number *window,
    const long window_ld, const int top, const int size, global Pair *shifts, const int wanted,
    const int stalled, global int *state)
{
    local Number scratch[GROUP];
    local Mirror mirror[1];
    h += offset;
    window += window_ld + size;
    open_window(window, window_ld, h, ld, top, size);
    const Number link = window[-window_ld];
    const bool converged = schur_form(window, window_ld, size, size, mirror, scratch);
    const int kept = coupled_rows(window, window_ld, size, taxicab(link), stalled);
    int bulges = get_local_id(0) == 0 ? list_shifts(window, window_ld, kept, shifts, wanted) : 0;
    EACH(i, 0, size)
        window[i - window_ld] = i < kept ? times(link, conjugate(window[i * window_ld - size])) : number(0, 0);
    SYNC();
    global Number *spare = window + size * window_ld - size;
    reduce_columns(window, window_ld, size, -1, kept, size, spare, scratch);
    close_window(window, window_ld, h, ld, top, size);

    const int high = top + kept, low = split_block(h, ld, high, stalled, scratch);
    if (get_local_id(0) == 0) {
        if (stalled % (PATIENCE / 2) == PATIENCE / 2 - 1)
            for (int b = 0; b < bulges && high - 2 * b > 2; b++)
                shifts[b] = unusual_shifts(h, ld, high - 1 - 2 * b, stalled + b);
        vstore4((int4)(low, high, bulges, converged), 0, state);
    }
}
