{# A work-group's products with a matrix whose columns are contiguous and `ld` apart. Each function
   needs its inputs visible to the group, and leaves its result visible. #}
{% include "linalg/householder_columns.cl" %}

// y += x * factor.
static void add_multiple(global Number *y, global const Number *x, Number factor, int length)
{
    int start = 0;
{% if group == 1 %}
    for (; start + LANES <= length; start += LANES)
        store_lanes(lanes_times_plus(load_lanes(x + start), factor, load_lanes(y + start)), y + start);
{% endif %}
    EACH(i, start, length)
        y[i] = times_plus(x[i], factor, y[i]);
    SYNC();
}

// y += sign * A x.
static void add_product(
    global Number *y, Real sign, global const Number *a, long ld, global const Number *x, int rows,
    int columns, local Number *scratch)
{
{% if group == 1 %}
    const int whole = rows - rows % LANES;
    int j = 0;
    for (; j + 4 <= columns; j += 4) {
    {% for c in range(4) %}
        const Number x{{ c }} = x[j + {{ c }}] * sign;
    {% endfor %}
        for (int i = 0; i < whole; i += LANES) {
            Lanes sum = load_lanes(y + i);
    {% for c in range(4) %}
            sum = lanes_times_plus(load_lanes(a + (j + {{ c }}) * ld + i), x{{ c }}, sum);
    {% endfor %}
            store_lanes(sum, y + i);
        }
        for (int i = whole; i < rows; i++) {
    {% for c in range(4) %}
            y[i] = times_plus(a[(j + {{ c }}) * ld + i], x{{ c }}, y[i]);
    {% endfor %}
        }
    }
    for (; j < columns; j++)
        add_multiple(y, a + j * ld, x[j] * sign, rows);
{% else %}
    // With few rows, a team of items shares each.
    int teams = min(8, GROUP);
    while (teams < min(rows, GROUP))
        teams *= 2;
    const int id = get_local_id(0), member = id / teams;
    for (int first = 0; first < rows; first += teams) {
        const int i = first + id % teams;
        Number sum = 0;
#pragma unroll 8
        for (int j = member; j < (i < rows ? columns : 0); j += GROUP / teams)
            sum = times_plus(a[j * ld + i], x[j], sum);
        scratch[id] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member == 0 && i < rows) {
            for (int other = id + teams; other < GROUP; other += teams)
                sum += scratch[other];
            y[i] += sum * sign;
        }
        SYNC();
    }
{% endif %}
}

// y = A^H x.
static void adjoint_product(
    global Number *y, global const Number *a, long ld, global const Number *x, int rows,
    int columns, local Number *scratch)
{
{% if group == 1 %}
    for (int j = 0; j < columns; j++, a += ld) {
        Lanes re = 0, im = 0;
        int i = 0;
        for (; i + LANES <= rows; i += LANES) {
            re = fma(load_lanes(a + i), load_lanes(x + i), re);
            im = fma(turned(load_lanes(a + i)), load_lanes(x + i), im);
        }
        y[j] = number(sum_parts(re), sum_parts(im));
        for (; i < rows; i++)
            y[j] = times_plus(conjugate(a[i]), x[i], y[j]);
    }
{% else %}
    const int id = get_local_id(0), size = min(16, GROUP);
    for (int first = 0; first < columns; first += GROUP / size) {
        const int j = first + id / size;
        Number sum = 0;
#pragma unroll 8
        for (int i = id % size; i < (j < columns ? rows : 0); i += size)
            sum = times_plus(conjugate(a[j * ld + i]), x[i], sum);
        scratch[id] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id % size == 0 && j < columns) {
            for (int other = 1; other < size; other++)
                sum += scratch[id + other];
            y[j] = sum;
        }
        SYNC();
    }
{% endif %}
}

// Brings the first `rows` rows of h to Hessenberg form, from column `first` on, by a similarity
// that also reaches its other columns and the rows `above` it. `y` has above + rows places.
static void reduce_columns(
    global Number *h, long ld, int above, int first, int rows, int columns, global Number *y,
    local Number *scratch)
{
    for (int j = first; j < rows - 2; j++) {
        const int length = rows - j - 1, height = above + rows;
        global Number *v = h + j * ld + j + 1, *right = h + (j + 1) * ld - above;
        const Number tau = column_reflector(v, 1, length, scratch);
        EACH(i, 0, height)
            y[i] = right[i];
        SYNC();
        add_product(y, 1, right + ld, ld, v + 1, height, length - 1, scratch);
{% if group == 1 %}
        for (int k = 0; k < length; k++)
            add_multiple(right + k * ld, y, -(k ? times(tau, conjugate(v[k])) : tau), height);
{% else %}
        EACH(place, 0, height * length) {
            const int i = place % height, k = place / height;
            const Number factor = k ? times(tau, conjugate(v[k])) : tau;
            right[k * ld + i] = times_plus(y[i], -factor, right[k * ld + i]);
        }
        SYNC();
{% endif %}
        reflect(v, 1, conjugate(tau), v + ld, 1, ld, length, columns - j - 1, scratch);
        EACH(i, 1, length)
            v[i] = 0;
    }
    SYNC();
}
