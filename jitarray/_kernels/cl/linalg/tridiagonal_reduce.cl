{# Householder reduction of small Hermitian matrices to real tridiagonal form, one work-group for
   each. A matrix is stored by columns, and column j is left with reflector j. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}

kernel void tridiagonal_reduce(global Number *a, global Number *taus, global Real *bands, const int n)
{
    local Number scratch[GROUP], v[{{ longest }}], w[{{ longest }}];
    const long matrix = get_group_id(0);
    a += matrix * n * n;
    taus += matrix * 2 * n;
    bands += matrix * 2 * n;
    for (int j = 0; j + 1 < n; j++) {
        const int start = j + 1;
        global Number *column = a + j * n;
        const Number tau = make_reflector(column + start, 1, n - start, scratch);
        if (get_local_id(0) == 0)
            taus[n + j] = tau;
        EACH(i, start, n)
            v[i] = i == start ? number(1, 0) : column[i];
        SYNC();
        Number overlap = 0;
        EACH(i, start, n) {
            Number sum = 0;
            for (int k = start; k < n; k++)
                sum = times_plus(a[k * n + i], v[k], sum);
            w[i] = times(tau, sum);
            overlap = times_plus(conjugate(w[i]), v[i], overlap);
        }
        const Number alpha = times(tau, group_sum(overlap, scratch)) / (Real)-2;
        EACH(i, start, n)
            w[i] = times_plus(alpha, v[i], w[i]);
        SYNC();
        for (int k = start; k < n; k++) {
            const Number vk = conjugate(v[k]), wk = conjugate(w[k]);
            EACH(i, start, n)
                a[k * n + i] -= times(v[i], wk) + times(w[i], vk);
        }
        SYNC();
    }
    EACH(j, 0, n) {
        bands[j] = real_part(a[j * n + j]);
        bands[n + j] = j + 1 < n ? real_part(a[j * n + j + 1]) : 0;
    }
}
