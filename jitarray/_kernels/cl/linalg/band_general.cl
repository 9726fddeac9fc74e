{# The steps from `first` to `stop` that take a matrix to an upper band.

   An even step reflects a panel from the left, by U. Its pass subtracts the last step's X V^H, and
   finds the Z for which A + U Z is the reflected matrix. An odd step reflects a row of blocks from
   the right, by V. Its pass adds U Z, and leaves each group's share of A V. #}
{% set name, singular = "band_general", 1 %}
{% include "linalg/band_steps.cl" %}
    global Number *u = state + group * room, *v = u + pitch, *x = u + 2 * pitch;
    global Number *sums = u + 3 * pitch, *t = u + 4 * pitch, *scratch = u + 7 * pitch;
    global Number *zeros = t + AREA, *left = t + 2 * AREA, *right = t + 3 * AREA;
    // All groups write their panels' blocks of Z, and of the row's adjoint, into the first one's.
    global Number *z = state + 5 * pitch, *row = state + 6 * pitch;

    for (int step = first; step < stop; step++, shares = groups) {
        const int index = step / 2, next = index + 1, panels = count - next;
        const int low = next + panels * group / groups, high = next + panels * (group + 1) / groups;
        const long top = (long)index * AREA, corner = index * SIDE;
        if (step % 2) {
            for (long i = top + AREA; i < (long)count * AREA; i += LANES)
                store_lanes(load_lanes(row + i), v + i);
            factor_panel(v + top + AREA, panels, t, left, scratch);
            if (group == 0)
                EACH_ENTRY(i, j)
                    BAND(corner + i, corner + SIDE + j) = conjugate(left[j * SIDE + i]);
            EACH_LANES(i, top)
                store_lanes(0, sums + i);
            // Backwards, and so first what the caches still hold.
            for (long panel = high - 1; panel >= low; panel--) {
                EACH_BLOCK(i, next) {
                    global Number *block = a + panel * pitch + i;
                    add_product(block, block, u + i, z + panel * AREA);
                    add_product(sums + i, sums + i, block, v + panel * AREA);
                }
            }
            continue;
        }
        scaled_adjoint(right, v + top, -1);
        EACH_BLOCK(i, index) {
            gather_block(left, state + 3 * pitch + i, room, shares);
            add_product(x + i, zeros, left, t);
            add_product(u + i, a + index * pitch + i, x + i, right);
        }
        factor_panel(u + top, end / AREA - index, t, left, scratch);
        if (group == 0)
            EACH_ENTRY(i, j)
                BAND(corner + i, corner + j) = left[i * SIDE + j];
        for (long panel = low; panel < high; panel++) {
            const long j = panel * AREA;
            scaled_adjoint(right, v + j, -1);
            clear(left, 0, AREA);
            EACH_BLOCK(i, index) {
                global Number *block = a + panel * pitch + i;
                add_product(block, block, x + i, right);
                add_adjoint_product(left, left, block, u + i);
            }
            add_product(right, zeros, left, t);
            scaled_adjoint(z + j, right, -1);
            add_product(left, a + panel * pitch + top, u + top, z + j);
            scaled_adjoint(row + j, left, 1);
        }
    }
}
