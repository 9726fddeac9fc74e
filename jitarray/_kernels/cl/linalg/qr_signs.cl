{# Recovers Householder's factorisation from the top square of any orthonormal Q, after Ballard and
   others (2014): factorises Q - S = L U in place, choosing each sign in the diagonal S to oppose
   its pivot. Householder's Q is then Q S, and its reflectors are the columns of L.
   A work-group takes one matrix. #}
{% include "number.cl" %}
{% include "group.cl" %}

kernel void qr_signs(
    global Number *q, global Real *signs, global Number *taus, global Number *inverse, const int n)
{
    const long matrix = get_group_id(0);
    q += matrix * n * n;
    inverse += matrix * n * n;
    EACH(i, 0, n * n)
        inverse[i] = number(i % (n + 1) ? 0 : 1, 0);
    for (int j = 0; j < n; j++) {
        const Real sign = -copysign((Real)1, real_part(q[j * n + j]));
        const Number pivot = q[j * n + j] - number(sign, 0);
        const Number reciprocal = over(number(1, 0), pivot);
        SYNC();
        if (get_local_id(0) == 0) {
            signs[matrix * n + j] = sign;
            taus[matrix * n + j] = pivot * -sign;
        }
        // The column operations that eliminate row j turn the identity into U's inverse.
        EACH(i, 0, n) {
            global Number *x = (i > j ? q : inverse) + i * n + j;
            *x = times(*x, reciprocal);
        }
        SYNC();
        const int rest = n - 1 - j;
{% if group == 1 %}
        for (int i = 0; i < n; i++) for (int k = j + 1; k < n; k++) {
{% else %}
        EACH(place, 0, n * rest) {
            const int i = place / rest, k = j + 1 + place % rest;
{% endif %}
            global Number *row = (i > j ? q : inverse) + i * n;
            row[k] = times_plus(-row[j], q[j * n + k], row[k]);
        }
        SYNC();
    }
}
