{# Applies the reflectors that householder_pack left. A work-group copies SIDE columns of the
   target at a time into a panel of its own, which stays in the cache while all of them pass. #}
{% include "linalg/blocks.cl" %}

kernel void householder_panels(
    global const Number *packed, global Number *own, global Number *target, const long offset,
    const long next, const long down, const long across, const int rows, const int columns,
    const int count, const long end, const int adjoint, const int triangular, const long tasks)
{
    const int panels = (count + SIDE - 1) / SIDE, tiles = (columns + SIDE - 1) / SIDE;
    own += get_group_id(0) * (end + 3 * AREA);
    global Number *sums = own + end, *weights = sums + AREA, *zeros = weights + AREA;
    clear(zeros, 0, AREA);
    for (long task = get_group_id(0); task < tasks; task += get_num_groups(0)) {
        const long matrix = task / tiles, tile = task % tiles;
        const int taken = min(SIDE, columns - (int)tile * SIDE);
        global Number *x = target + offset + matrix * next + tile * SIDE * across;
        for (long i = 0; i < end / SIDE; i++)
            for (int j = 0; j < SIDE; j++)
                own[i * SIDE + j] = i < rows && j < taken ? x[i * down + j * across] : number(0, 0);
        // Later reflectors meet only the zeros of a triangular target.
        const int steps = triangular ? min(panels, (int)tile + 1) : panels;
        // One pass applies a panel and multiplies by the next, so memory is read evenly.
        global const Number *v = packed;
        long top = end;
        for (int step = 0; step <= steps; step++) {
            global const Number *last = v;
            const long last_top = top, panel = adjoint ? step : steps - 1 - step;
            top = step < steps ? panel * AREA : end;
            if (step < steps)
                v = packed + (matrix * panels + panel) * (end + 2 * AREA);
            clear(sums, 0, AREA);
            for (long i = min(top, last_top); i < end; i += AREA) {
                if (i >= last_top)
                    add_product(own + i, own + i, last + i, weights);
                if (i >= top)
                    add_adjoint_product(sums, sums, v + i, own + i);
            }
            for (int i = 0; i < AREA; i++)
                sums[i] = -sums[i];
            if (adjoint)
                add_adjoint_product(weights, zeros, v + end, sums);
            else
                add_product(weights, zeros, v + end, sums);
        }
        for (long i = 0; i < rows; i++)
            for (int j = 0; j < taken; j++)
                x[i * down + j * across] = own[i * SIDE + j];
    }
}
