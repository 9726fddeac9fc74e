{# Makes reflector j of the panel that starts at column `first`. A work-group takes one matrix.
   The panel's reflectors so far multiply to I - W V^H, and Y = A W. These three follow one
   another in `panel`, and cover the rows below `first`. Leaves V^H v and then tau in `weights`. #}
{% include "linalg/hessenberg_products.cl" %}

kernel void hessenberg_column(
    global Number *panel, global Number *weights, const int size, const int first, const int j,
    global Number *h, const long ld, const int above, const int n)
{
    local Number scratch[GROUP];
    const long matrix = get_group_id(0), rows = n - first - 1;
    global Number *v = panel + matrix * 3 * size * rows, *w = v + size * rows, *y = w + size * rows;
    global Number *column = h + (matrix * n + first + j) * ld + above + first + 1;
    weights += matrix * size;

    EACH(k, 0, j)
        weights[k] = conjugate(v[k * rows + j - 1]);
    SYNC();
    add_product(column, -1, y, rows, weights, rows, j, scratch);
    adjoint_product(weights, w, rows, column, rows, j, scratch);
    add_product(column, -1, v, rows, weights, rows, j, scratch);

    const Number tau = column_reflector(column + j, 1, rows - j, scratch);
    EACH(i, 0, rows) {
        v[j * rows + i] = i > j ? column[i] : number(i == j ? 1 : 0, 0);
        if (i > j)
            column[i] = 0;
    }
    SYNC();
    adjoint_product(weights, v, rows, v + j * rows, rows, j, scratch);
    if (get_local_id(0) == 0)
        weights[j] = tau;
}
