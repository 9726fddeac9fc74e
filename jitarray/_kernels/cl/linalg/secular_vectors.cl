{# The matrix that turns the vectors of two halves into those of the whole, one column for each
   work-item. `left` asks for the left singular vectors. #}
{% include "number.cl" %}
{% include "linalg/secular.cl" %}

kernel void secular_vectors(
    global Real *result, const long row_stride, const long column_stride, const int left,
    global Real *reals, global int *integers, const int size, const long items)
{
    if (get_global_id(0) >= items)
        return;
    const long pair = get_global_id(0) / size;
    const Merge m = merge_at(reals, integers, pair, size);
    const int i = get_global_id(0) % size, count = m.counts[0];
    global Real *column = result + pair * size * size + m.slots[i] * column_stride;

    for (int j = i < count ? count : 0; j < size; j++)
        column[m.slots[j] * row_stride] = j == i;
    if (i < count) {
        const Real origin = m.poles[m.origins[i]], offset = m.offsets[i];
        // A factor that keeps the squares of the entries in range.
        const Real factor = left ? offset / sqrt(fma(origin, origin, offset)) : offset;
        Real squares = 0, lost = 0;
        for (int j = 0; j < count; j++) {
            const Real entry = m.exact_z[j] / (gap(m.poles[j], origin) - offset);
            const Real value = factor * (!left ? entry : j ? m.poles[j] * entry : -1);
            column[m.slots[j] * row_stride] = value;
            // Compensated, since a plain sum drops the many small squares after a large one.
            const Real term = fma(value, value, lost), total = squares + term;
            lost = term - (total - squares);
            squares = total;
        }
        const Real norm = sqrt(squares);
        for (int j = 0; j < count; j++)
            column[m.slots[j] * row_stride] /= norm;
    }
    for (int k = m.counts[1] - 1; k >= 0; k--) {
        // A rotation into the zero pole acts from the right alone.
        if (left && m.filled[k] == size / 2 - 1)
            continue;
        global Real *x = column + m.emptied[k] * row_stride, *y = column + m.filled[k] * row_stride;
        const Real a = *x, b = *y, c = m.cosines[k], s = m.sines[k];
        *x = fma(c, a, s * b);
        *y = fma(c, b, -s * a);
    }
}
