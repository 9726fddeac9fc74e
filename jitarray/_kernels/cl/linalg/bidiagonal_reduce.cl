{# Householder reduction of small m x n matrices, m >= n, to real upper bidiagonal form, one
   work-group for each. A matrix is stored by columns. The left reflectors stay below its diagonal,
   and the right ones above its superdiagonal. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}

kernel void bidiagonal_reduce(
    global Number *a, global Number *taus, global Real *bands, const int m, const int n)
{
    local Number scratch[GROUP];
    const long matrix = get_group_id(0);
    a += matrix * m * n;
    taus += matrix * 2 * n;
    bands += matrix * 2 * n;
    for (int turn = 0; turn < 2 * n - 1; turn++) {
        // Turns alternate between a column and a row. Either is a line with more lines after it.
        const int j = turn / 2, is_row = turn % 2;
        const int step = is_row ? m : 1, pitch = is_row ? 1 : m;
        const int length = is_row ? n - j - 1 : m - j, lines = is_row ? m - j : n - j;
        global Number *x = a + (j + is_row) * m + j;
        const Number tau = make_reflector(x, step, length, scratch);
        EACH(k, 1, lines) {
            global Number *line = x + k * pitch;
            Number sum = line[0];
            for (int i = 1; i < length; i++)
                sum = times_plus(conjugate(x[i * step]), line[i * step], sum);
            sum = -times(conjugate(tau), sum);
            line[0] += sum;
            for (int i = 1; i < length; i++)
                line[i * step] = times_plus(sum, x[i * step], line[i * step]);
        }
        SYNC();
        // Rows were reflected as if they were columns, which conjugates their reflectors.
        EACH(i, 1, is_row ? length : 0)
            x[i * step] = conjugate(x[i * step]);
        if (get_local_id(0) == 0) {
            taus[is_row * n + j] = is_row ? conjugate(tau) : tau;
            bands[is_row * n + j] = real_part(x[0]);
        }
    }
}
