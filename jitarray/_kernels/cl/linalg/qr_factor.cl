{# Householder QR in place, as LAPACK stores it. A work-group takes one matrix. #}
{% include "linalg/householder_columns.cl" %}

kernel void qr_factor(
    global Number *a, const long offset, const long next, const long down, const long across,
    global Number *taus, const long t_offset, const long t_next, const long t_step,
    const int rows, const int columns, const int tile)
{
    local Number scratch[GROUP];
    a += offset + get_group_id(0) * next;
    taus += t_offset + get_group_id(0) * t_next;
    // A tile of columns stays in the cache while all its reflectors pass over it.
    for (int first = 0; first < columns; first += tile) {
        const int stop = min(first + tile, columns);
        for (int j = 0; j < min(stop, rows); j++) {
            global Number *v = a + j * (down + across);
{% if group == 1 %}
            const Number tau =
                j < first ? taus[j * t_step] : column_reflector(v, down, rows - j, scratch);
{% else %}
            // Here one tile covers the matrix.
            const Number tau = column_reflector(v, down, rows - j, scratch);
{% endif %}
            if (get_local_id(0) == 0)
                taus[j * t_step] = tau;
            const int start = max(first, j + 1);
            reflect(v, down, conjugate(tau), a + j * down + start * across, down, across,
                    rows - j, stop - start, scratch);
        }
    }
}
