{# Reads the eigenvalues off a Schur form. Of two conjugates, the one above the real axis is first. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}
{% include "linalg/schur_pair.cl" %}

kernel void eig_values(
    global Real *values, global const Number *h, const long ld, const int above, const int n,
    const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    const int k = id % n;
    h += id / n * n * ld + above;
    const bool opens = k + 1 < n && larger_part(AT(k + 1, k)) != 0;
    const bool closes = k > 0 && larger_part(AT(k, k - 1)) != 0;
    values[2 * id] = real_part(AT(k, k));
    values[2 * id + 1] = imag_part(AT(k, k));
    if (opens || closes) {
        const Roots roots = roots_of(pair_at(h, ld, opens ? k : k - 1));
        values[2 * id] = real_part(roots.first);
        values[2 * id + 1] = opens ? roots.height : -roots.height;
    }
}
