{# The eigenvalues of a 2 x 2 block. Include reflector.cl first. #}
#define AT(i, j) h[(j) * ld + (i)]

typedef struct { Number a, b, c, d; } Pair;

static Pair pair_at(global const Number *h, long ld, int k)
{
    const Pair p = {AT(k, k), AT(k, k + 1), AT(k + 1, k), AT(k + 1, k + 1)};
    return p;
}

typedef struct {
    // The second is the one nearer to d. (lead, c) is an eigenvector of the first.
    Number first, second, lead;
    // Whether a real block has the eigenvalues first + i height and first - i height instead.
    bool conjugates;
    Real height;
} Roots;

static Roots roots_of(Pair p)
{
    const Number half_gap = (p.a - p.d) / 2;
    const Real size = fmax(larger_part(half_gap), sqrt(larger_part(p.b)) * sqrt(larger_part(p.c)));
    const Real scale = unit_scale(size), skew = unit_scale(larger_part(p.b));
    // b c scale^2 is at most near 1, however far apart b and c are.
    const Number product = times(p.b * skew, p.c * scale / skew * scale), gap = half_gap * scale;
    const Number square = times_plus(gap, gap, product);
    Roots r;
{% if dtype.kind == "c" %}
    const Real major = sqrt((modulus(square) + fabs(square.x)) / 2);
    const Real minor = major > 0 ? square.y / (2 * major) : 0;
    Number root = square.x < 0 ? number(minor, major) : number(major, minor);
    r.conjugates = false;
{% else %}
    Number root = sqrt(fabs(square));
    r.conjugates = square < 0;
{% endif %}
    r.height = r.conjugates ? real_part(root) / scale : 0;
    if (real_part(times(conjugate(gap), root)) < 0)
        root = -root;
    r.lead = r.conjugates ? half_gap : (gap + root) / scale;
    r.first = p.d + r.lead;
    r.second = larger_part(gap + root) > 0 ? p.d - over(product, gap + root) / scale : p.d;
    return r;
}
