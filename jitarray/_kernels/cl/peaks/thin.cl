{# A peak that is kept drops the others within `distance`. Either each work-item keeps its own peak
   if none near it is higher, or one alone takes `turns` peaks from `order`. Of equal peaks, the
   later counts as higher. #}
typedef {{ syntax.scalar_type(dtype) }} Real;
#define IS_NEAR(other) ((other) >= 0 && (other) < count && abs(peaks[other] - peaks[own]) < distance)

kernel void thin_peaks(
    global const long *peaks, const long peaks_offset,
    global const Real *heights, const long heights_offset, const long count, const long distance,
    global const long *order, const long order_offset, const long turns,
    global int *fates, const long items)
{
    if (get_global_id(0) >= items)
        return;
    peaks += peaks_offset;
    heights += heights_offset;
    for (long turn = max(turns, 1L) - 1; turn >= 0; turn--) {
        const long own = turns ? order[order_offset + turn] : get_global_id(0);
        bool is_kept = !turns || fates[own] == {{ undecided }};
        // Both sides in turn, so that a peak on a slope stops at once.
        for (long gap = 1; !turns && is_kept; gap++) {
            const bool before = IS_NEAR(own - gap), after = IS_NEAR(own + gap);
            if (!before && !after)
                break;
            is_kept = !(before && heights[own - gap] > heights[own]) && !(after && heights[own + gap] >= heights[own]);
        }
        if (!is_kept)
            continue;
        fates[own] = {{ kept }};
        for (int step = -1; step <= 1; step += 2)
            for (long other = own + step; IS_NEAR(other); other += step)
                fates[other] = {{ dropped }};
    }
}
