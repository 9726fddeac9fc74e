{# Applies a product of reflectors, one by one. A work-group takes `tile` columns of one target. #}
{% include "linalg/householder_tile.cl" if group > 1 else "linalg/householder_columns.cl" %}

kernel void householder_apply(
    global const Number *vectors, const long v_offset, const long v_next, const long v_down,
    const long v_across, global const Number *taus, const long t_offset, const long t_next,
    const long t_step, global Number *target, const long offset, const long next, const long down,
    const long across, const int rows, const int columns, const int count, const int adjoint,
    const int triangular)
{
    const int tile = {{ tile }}, tiles = (columns + tile - 1) / tile;
    const int first = get_group_id(0) % tiles * tile, taken = min(tile, columns - first);
    const long matrix = get_group_id(0) / tiles;
    vectors += v_offset + matrix * v_next;
    taus += t_offset + matrix * t_next;
    target += offset + matrix * next + first * across;
{% if group > 1 %}
    local Number scratch[SCRATCH];
    Number x[DEPTH][TILE], v[DEPTH];
    load_tile(x, target, down, across, rows, taken);
{% endif %}
    // Later reflectors meet only the zeros of a triangular target.
    const int steps = triangular ? min(count, first + taken) : count;
    for (int step = 0; step < steps; step++) {
        const int j = adjoint ? step : steps - 1 - step;
        const Number tau = adjoint ? conjugate(taus[j * t_step]) : taus[j * t_step];
{% if group > 1 %}
        load_reflector(v, vectors + j * v_across, v_down, j, rows);
        reflect_tile(x, v, tau, scratch);
    }
    for (int j = 0; j < taken; j++)
        shift_out(x, target + j * across, down, rows);
{% else %}
        reflect(vectors + j * (v_down + v_across), v_down, tau, target + j * down, down, across,
                rows - j, taken, 0);
    }
{% endif %}
}
