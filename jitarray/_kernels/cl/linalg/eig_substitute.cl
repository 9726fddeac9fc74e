{# The eigenvectors of a Schur form whose norm is near 1, by back substitution in complex numbers.
   A work-group writes one, as a row of `vectors`. The second of two conjugates is left as zeros. #}
{% include "linalg/hessenberg_products.cl" %}
{% include "linalg/schur_pair.cl" %}

static Number at_least(Number pivot, Real least)
{
    return taxicab(pivot) < least ? number(least, 0) : pivot;
}

static void swap(Number *a, Number *b)
{
    const Number first = *a;
    *a = *b;
    *b = first;
}

// Solves p (x, y) = (x, y) in place, with complete pivoting.
static void solve_pair(Pair p, Number *x, Number *y, Real least)
{
    if (fmax(taxicab(p.c), taxicab(p.d)) > fmax(taxicab(p.a), taxicab(p.b))) {
        swap(&p.a, &p.c);
        swap(&p.b, &p.d);
        swap(x, y);
    }
    const bool crossed = taxicab(p.b) > taxicab(p.a);
    if (crossed) {
        swap(&p.a, &p.b);
        swap(&p.c, &p.d);
    }
    p.a = at_least(p.a, least);
    const Number ratio = -over(p.c, p.a);
    *y = over(times_plus(ratio, *x, *y), at_least(times_plus(ratio, p.b, p.d), least));
    *x = over(times_plus(-p.b, *y, *x), p.a);
    if (crossed)
        swap(x, y);
}

kernel void eig_substitute(
    global const Number *h, global const Number *values, global Number *vectors, const int n)
{
    const long ld = n, id = get_group_id(0);
    const int k = id % n;
    h += id / n * n * ld;
    global Number *x = vectors + id * n;
    const Number value = values[id];
    const bool opens = k + 1 < n && AT(k + 1, k).x != 0, closes = k > 0 && AT(k, k - 1).x != 0;
    // Smaller pivots are raised to this, an error within rounding, so that no quotient overflows.
    const Real least = fmax(REAL_EPSILON * taxicab(value), sqrt(REAL_SMALLEST));
    const int length = closes ? 0 : k + 1 + opens;
    EACH(i, 0, n)
        x[i] = 0;
    SYNC();
    for (int last = length - 1; last >= 0;) {
        const int first = last > 0 && AT(last, last - 1).x != 0 ? last - 1 : last;
        Number upper = x[first], lower = x[last];
        if (first == k) {
            upper = opens ? number((AT(k, k).x - AT(last, last).x) / 2, value.y) : number(1, 0);
            lower = opens ? AT(last, k) : upper;
        } else if (first == last) {
            upper = lower = over(lower, at_least(AT(last, last) - value, least));
        } else {
            Pair p = pair_at(h, ld, first);
            p.a -= value;
            p.d -= value;
            solve_pair(p, &upper, &lower, least);
        }
        const Real size = fmax(larger_part(upper), larger_part(lower));
        const bool rescales = first == k || size > 1 / REAL_EPSILON;
        const Real scale = rescales ? unit_scale(size) : 1;
        SYNC();
        EACH(i, rescales ? 0 : first, rescales ? length : last + 1)
            x[i] = (i == first ? upper : i == last ? lower : x[i]) * scale;
        SYNC();
        add_multiple(x, &AT(0, first), -upper * scale, first);
        add_multiple(x, &AT(0, last), -lower * scale, first < last ? first : 0);
        last = first - 1;
    }
}
