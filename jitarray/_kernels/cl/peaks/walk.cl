{# A work-item walks from one peak toward its limit. It finds the lowest sample before a higher one
   than the peak, or else the first that isn't above its floor. NaN stops it.

   `highs` and `lows` are the extremes of each whole block of 16 samples, then of 256, and so on.
   The walk jumps over the largest block that can't stop it. #}
typedef {{ syntax.scalar_type(dtype) }} Real;

typedef struct { long at, base; Real lowest; } Walk;

// `base` is where the walk entered the first block with the lowest value.
static Walk walk(
    global const Real *x, global const Real *highs, global const Real *lows, long length,
    Walk state, long limit, int step, Real ceiling, Real floor)
{
    int most = 15;
    for (long left; (left = (limit - state.at) * step + 1) > 0;) {
        const long edge = state.at + (step < 0);
        int level = 0;
        long place = 0;
        while (level < most && !(edge & (16L << 4 * level) - 1) && left >= 16L << 4 * level)
            place += level ? length >> 4 * level : 0, level++;
        place += state.at >> 4 * level;
        const Real high = level ? highs[place] : x[place], low = level ? lows[place] : high;
        if (high <= ceiling && !(low <= floor)) {
            if (low < state.lowest)
                state.lowest = low, state.base = state.at;
            state.at += step * (1L << 4 * level);
        } else if (level) {
            most = level - 1;
        } else {
            break;
        }
    }
    return state;
}

kernel void walk_from_peaks(
    global const Real *x, const long x_offset, const long length,
    global const Real *highs, global const Real *lows,
    global const long *peaks, const long peaks_offset,
    global const long *limits, const long limits_offset,
    global const Real *floors, const long floors_offset, const int has_floors,
    const int step, global long *found, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    x += x_offset;
    const long peak = peaks[peaks_offset + id], limit = limits[limits_offset + id];
    Walk state = {peak, peak, x[peak]};
    Real floor;
    if (has_floors) {
        floor = floors[floors_offset + id];
    } else {
        state = walk(x, highs, lows, length, state, limit, step, x[peak], NAN);
        floor = state.lowest, state.at = state.base;
    }
    if (floor < x[state.at])
        state = walk(x, highs, lows, length, state, limit - step, step, INFINITY, floor);
    found[id] = state.at;
}
