{# Adds column j to the W and Y of hessenberg_column.cl: tau (v - W V^H v) and tau (A v - Y V^H v).
   A work-group takes `tile` rows. #}
{% include "linalg/hessenberg_products.cl" %}

kernel void hessenberg_extend(
    global Number *panel, global const Number *weights, const int size, const int first,
    const int j, const int tile, global const Number *h, const long ld, const int above,
    const int n)
{
    local Number scratch[GROUP];
    const long rows = n - first - 1, tiles = (rows + tile - 1) / tile;
    const long matrix = get_group_id(0) / tiles, top = get_group_id(0) % tiles * tile;
    const int taken = min((long)tile, rows - top);
    panel += matrix * 3 * size * rows;
    weights += matrix * size;
    global Number *v = panel + j * rows, *w = panel + size * rows + top, *y = w + size * rows;
    global Number *new_w = w + j * rows, *new_y = y + j * rows;
    global const Number *a = h + (matrix * n + first + j + 1) * ld + above + first + 1 + top;

    EACH(i, 0, taken) {
        new_w[i] = v[top + i];
        new_y[i] = 0;
    }
    SYNC();
    add_product(new_y, 1, a, ld, v + j, taken, rows - j, scratch);
    add_product(new_y, -1, y, rows, weights, taken, j, scratch);
    add_product(new_w, -1, w, rows, weights, taken, j, scratch);
    EACH(i, 0, taken) {
        new_w[i] = times(new_w[i], weights[j]);
        new_y[i] = times(new_y[i], weights[j]);
    }
}
