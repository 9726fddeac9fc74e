{# The steps from `first` to `stop` that take a Hermitian matrix to a band, a panel each.

   As in tridiagonal_streamed, with blocks for numbers: a pass over the lower blocks subtracts the
   last step's U W^H + W U^H, and multiplies by this step's reflectors V. #}
{% set name, singular = "band_hermitian", 0 %}
{% include "linalg/band_steps.cl" %}
    global Number *own = state + group * room, *w = own + 4 * pitch, *t = own + 5 * pitch;
    global Number *zeros = t + AREA, *left = t + 2 * AREA, *right = t + 3 * AREA;

    for (int index = first; index < stop; index++, shares = groups) {
        const int now = index % 2, next = index + 1;
        const long top = (long)index * AREA, corner = index * SIDE;
        global Number *u = own + (1 - now) * pitch, *v = own + now * pitch, *y = v + 2 * pitch;
        // W = X - U (X^H U T) / 2, for X = A U T.
        clear(right, 0, AREA);
        EACH_BLOCK(i, index) {
            gather_block(left, state + (3 - now) * pitch + i, room, shares);
            add_product(w + i, zeros, left, t);
            add_adjoint_product(right, right, u + i, w + i);
        }
        add_adjoint_product(left, zeros, t, right);
        scaled_adjoint(right, left, -0.5f);
        EACH_BLOCK(i, index)
            add_product(w + i, w + i, u + i, right);

        scaled_adjoint(left, u + top, -1);
        scaled_adjoint(right, w + top, -1);
        EACH_BLOCK(i, index) {
            add_product(v + i, a + index * pitch + i, w + i, left);
            add_product(v + i, v + i, u + i, right);
        }
        if (group == 0)
            EACH_ENTRY(i, j)
                BAND(corner + i, corner + j) = v[top + i * SIDE + j];
        if (next == count)
            return;
        factor_panel(v + top + AREA, count - next, t, left, y);
        if (group == 0)
            EACH_ENTRY(i, j)
                BAND(corner + SIDE + i, corner + j) = left[i * SIDE + j];
        EACH_LANES(i, top)
            store_lanes(0, y + i);

        for (int panel = next; panel < count; panel++) {
            // Back and forth among the groups, since the panels get shorter.
            if (min(panel % (2 * groups), 2 * groups - 1 - panel % (2 * groups)) != group)
                continue;
            const long j = (long)panel * AREA;
            scaled_adjoint(left, u + j, -1);
            scaled_adjoint(right, w + j, -1);
            EACH_BLOCK(i, panel) {
                global Number *block = a + panel * pitch + i;
                add_product(block, block, w + i, left);
                add_product(block, block, u + i, right);
                add_product(y + i, y + i, block, v + j);
                if (i > j)
                    add_adjoint_product(y + j, y + j, block, v + i);
            }
        }
    }
}
