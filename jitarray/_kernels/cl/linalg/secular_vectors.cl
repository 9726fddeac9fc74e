{# The matrix that turns the vectors of two halves into those of the whole, by columns, one for each
   work-group. `left` asks for the left singular vectors. #}
{% include "linalg/secular_team.cl" %}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void secular_vectors(
    global Real *result, const int left, global Real *reals, global int *integers, const int size)
{
    local Real scratch[GROUP];
    const long pair = get_group_id(0) / size;
    const Merge m = merge_at(reals, integers, pair, size);
    const int i = get_group_id(0) % size, count = m.counts[0];
    global Real *column = result + (pair * size + m.slots[i]) * size;

    EACH(j, i < count ? count : 0, size)
        column[m.slots[j]] = j == i;
    const int kept = i < count ? count : 0;
    const Real origin = kept ? m.origins[i] : 1, offset = kept ? m.offsets[i] : 1;
    // A factor that keeps the squares of the entries in range.
    const Real factor = left ? offset / sqrt(fma(origin, origin, offset)) : offset;
    Pack squares = 0, lost = 0;
    EACH_PACK(j, 0, kept) {
        const Pack poles = pack_at(m.poles, j, kept, origin);
        const Pack entries = pack_at(m.exact_z, j, kept, 0) / (GAP(poles, origin) - offset);
        Lanes values = {factor * (left ? poles * entries : entries)};
        if (left && j == 0)
            values.numbers[0] = -factor;
        for (int k = 0; k < min(WIDTH, kept - j); k++)
            column[m.slots[j + k]] = values.numbers[k];
        // Compensated, since a plain sum drops the many small squares after a large one.
        const Pack term = fma(values.pack, values.pack, lost), total = squares + term;
        lost = term - (total - squares);
        squares = total;
    }
    const Real norm = sqrt(team_sum(squares, scratch));
    SYNC();
    EACH_PACK(j, 0, kept ? size : 0)
        store_pack(load_pack(column + j, 1, size - j) / norm, column + j, size - j);
    SYNC();
    for (int k = get_local_id(0) ? -1 : m.counts[1] - 1; k >= 0; k--) {
        // A rotation into the zero pole acts from the right alone.
        if (left && m.filled[k] == size / 2 - 1)
            continue;
        global Real *x = column + m.emptied[k], *y = column + m.filled[k];
        const Real a = *x, b = *y, c = m.cosines[k], s = m.sines[k];
        *x = fma(c, a, s * b);
        *y = fma(c, b, -s * a);
    }
}
