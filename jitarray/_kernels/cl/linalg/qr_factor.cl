{# Householder QR in place, as LAPACK stores it, of matrices whose norm is not far above 1.
   A work-group takes one matrix, a tile of columns at a time. #}
{% include "linalg/householder_tile.cl" if group > 1 else "linalg/householder_columns.cl" %}

{% if group > 1 %}
// Makes reflector j from the tile's first column, in place and as v, and returns its tau.
INLINE Number take_reflector(Number x[DEPTH][TILE], Number *v, int j, local Number *scratch)
{
    Number sums[TILE];
    sums[0] = sums[1] = sums[2] = 0;
    EACH_ROW(r) {
        const Number below = ROW(r) > j ? x[r][0] : number(0, 0);
        sums[0] += ROW(r) == j ? x[r][0] : number(0, 0);
        sums[1] += number(squared_modulus(below), 0);
        sums[2] += number(squared_modulus(below * MAGNIFIER), 0);
    }
    sum_columns(sums, 3, scratch);
    const Real squares = real_part(sums[1]), magnified = real_part(sums[2]);
    const bool tiny = squares + squared_modulus(sums[0]) < SAFE_SQUARE;
    const bool needed = magnified != 0 || imag_part(sums[0]) != 0;
    const Real scale = tiny ? MAGNIFIER : 1, undo = tiny ? 1 / MAGNIFIER : 1;
    const Reflector h = reflector_from(sums[0] * scale, tiny ? magnified : squares);
    EACH_ROW(r) {
        const Number below = times(x[r][0] * scale, h.factor), beta = number(h.beta * undo, 0);
        const Number made = ROW(r) > j ? below : beta, rest = number(ROW(r) == j, 0);
        x[r][0] = needed & (ROW(r) >= j) ? made : x[r][0];
        v[r] = ROW(r) > j ? x[r][0] : rest;
    }
    return needed ? h.tau : number(0, 0);
}
{% endif %}

kernel void qr_factor(
    global Number *a, const long offset, const long next, const long down, const long across,
    global Number *taus, const long t_offset, const long t_next, const long t_step,
    const int rows, const int columns)
{
    a += offset + get_group_id(0) * next;
    taus += t_offset + get_group_id(0) * t_next;
{% if group > 1 %}
    local Number scratch[SCRATCH];
    for (int first = 0; first < columns; first += TILE) {
        const int stop = min(first + TILE, columns), steps = min(stop, rows);
        Number x[DEPTH][TILE], v[DEPTH];
        load_tile(x, a + first * across, down, across, rows, stop - first);
        for (int j = 0; j < min(first, rows); j++) {
            load_reflector(v, a + j * across, down, j, rows);
            reflect_tile(x, v, conjugate(taus[j * t_step]), scratch);
        }
        for (int j = first; j < steps; j++) {
            const Number tau = take_reflector(x, v, j, scratch);
            shift_out(x, a + j * across, down, rows);
            if (get_local_id(0) == 0)
                taus[j * t_step] = tau;
            reflect_tile(x, v, conjugate(tau), scratch);
        }
        // The columns of a wide matrix that have no reflector.
        for (int j = max(first, steps); j < stop; j++)
            shift_out(x, a + j * across, down, rows);
        SYNC();
    }
{% else %}
    for (int first = 0; first < columns; first += {{ tile }}) {
        const int stop = min(first + {{ tile }}, columns);
        for (int j = 0; j < min(stop, rows); j++) {
            global Number *v = a + j * (down + across);
            if (j >= first)
                taus[j * t_step] = column_reflector(v, down, rows - j, 0);
            const int start = max(first, j + 1);
            reflect(v, down, conjugate(taus[j * t_step]), a + j * down + start * across, down,
                    across, rows - j, stop - start, 0);
        }
    }
{% endif %}
}
