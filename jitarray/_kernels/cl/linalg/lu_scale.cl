{# Scales each [A | B] by `scale_for`, and leaves the scale after its n pivots. A work-group takes a
   strip of PANEL rows. A first launch measures the strips, and a second scales them. #}
{% include "linalg/solver_packs.cl" %}
{% include "linalg/lu_range.cl" %}

#define PANEL {{ panel }}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void lu_scale(
    global Number *a, const long a_batch, const long a_row, global int2 *ranges, global Number *pivots,
    const int n, const int columns, const int strips, const int measuring)
{
    local int highest, lowest;
    const long matrix = get_group_id(0) / strips;
    const int strip = get_group_id(0) % strips, rows = min(PANEL, n - strip * PANEL);
    a += matrix * a_batch + strip * PANEL * a_row;
    ranges += matrix * strips;
    if (get_local_id(0) == 0) {
        highest = INT_MIN;
        lowest = INT_MAX;
    }
    SYNC();

    Pack high = 0, low = REAL_LARGEST;
    for (int i = 0; i < (measuring ? rows : 0); i++)
        EACH(c, 0, PACKS(columns)) {
            const Pack pack = load_pack(a + i * a_row + c * WIDTH, 1, columns - c * WIDTH);
            high = larger(high, pack);
            low = smaller_nonzero(low, pack);
        }
    int2 range = (int2)(highest_exponent(high), lowest_exponent(low));
    EACH(k, 0, measuring ? 0 : strips)
        range = (int2)(max(range.x, ranges[k].x), min(range.y, ranges[k].y));
    atomic_max(&highest, range.x);
    atomic_min(&lowest, range.y);
    SYNC();

    const Real scale = measuring ? 1 : scale_for(highest, lowest);
    if (get_local_id(0) == 0 && measuring)
        ranges[strip] = (int2)(highest, lowest);
    if (get_local_id(0) == 0 && !measuring && strip == 0)
        pivots[matrix * (n + 1) + n] = number(scale, 0);
    for (int i = 0; i < (scale == 1 ? 0 : rows); i++)
        EACH(j, 0, columns)
            a[i * a_row + j] *= scale;
}
