{# Gives each eigenvector, a row of `vectors`, length 1 and a largest element that is real and
   positive. The second of two conjugates is made from the first. A work-group writes one. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}

kernel void eig_normalise(
    global const Number *schur, global const Number *vectors, global Number *result, const int n)
{
    local Number scratch[GROUP];
    const long id = get_group_id(0);
    const int k = id % n;
    const bool closes = k > 0 && schur[(id - 1) * n + k].x != 0;
    global const Number *x = vectors + (id - closes) * n;

    Real largest = 0, squares = 0, own = -1;
    int place = 0;
    EACH(i, 0, n)
        largest = fmax(largest, larger_part(x[i]));
    const Real scale = unit_scale(group_max(largest, scratch));
    EACH(i, 0, n) {
        const Real square = squared_modulus(x[i] * scale);
        squares += square;
        place = square > own ? i : place;
        own = fmax(own, square);
    }
    const Real length = sqrt(group_sum(number(squares, 0), scratch).x);
    const Real peak = group_max(own, scratch);
    place = -group_max(own == peak ? -place : 1 - n, scratch);
    const Number phase = conjugate(x[place] * scale) / sqrt(peak);
    EACH(i, 0, n) {
        Number y = times(x[i] * scale, phase) / length;
        // Adding 0 clears the sign of a zero.
        y.y = i == place ? 0 : (closes ? -y.y : y.y) + 0;
        result[id * n + i] = y;
    }
}
