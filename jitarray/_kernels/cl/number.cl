{# One real or complex number, for kernels that serve both. Add and subtract with + and -, and
   scale by a Real with * and /. A kernel's scalar parameters must use C's own type names. #}
{% set real = syntax.scalar_type(dtype) %}
typedef {{ real }} Real;
#define REAL_EPSILON {{ "FLT" if real == "float" else "DBL" }}_EPSILON
#define REAL_SMALLEST {{ "FLT" if real == "float" else "DBL" }}_MIN
#define REAL_LARGEST {{ "FLT" if real == "float" else "DBL" }}_MAX
{% if dtype.kind == "c" %}
typedef {{ real }}2 Number;

static Number number(Real re, Real im) { return (Number)(re, im); }
static Real real_part(Number a) { return a.x; }
static Real imag_part(Number a) { return a.y; }
static Number conjugate(Number a) { return (Number)(a.x, -a.y); }
static Real modulus(Number a) { return hypot(a.x, a.y); }

static Number times(Number a, Number b)
{
    return (Number)(fma(a.x, b.x, -a.y * b.y), fma(a.x, b.y, a.y * b.x));
}

static Number times_plus(Number a, Number b, Number c)
{
    return (Number)(fma(a.x, b.x, fma(-a.y, b.y, c.x)), fma(a.x, b.y, fma(a.y, b.x, c.y)));
}

// Smith's method, which never squares the divisor.
static Number over(Number a, Number b)
{
    if (fabs(b.x) < fabs(b.y)) {
        a = (Number)(a.y, -a.x);
        b = (Number)(b.y, -b.x);
    }
    const Real ratio = b.y / b.x;
    return (Number)(fma(a.y, ratio, a.x), fma(-a.x, ratio, a.y)) / fma(b.y, ratio, b.x);
}
{% else %}
typedef Real Number;

static Number number(Real re, Real im) { return re; }
static Real real_part(Number a) { return a; }
static Real imag_part(Number a) { return 0; }
static Number conjugate(Number a) { return a; }
static Real modulus(Number a) { return fabs(a); }
static Number times(Number a, Number b) { return a * b; }
static Number times_plus(Number a, Number b, Number c) { return fma(a, b, c); }
static Number over(Number a, Number b) { return a / b; }
{% endif %}

static Real squared_modulus(Number a) { return real_part(times(conjugate(a), a)); }
// Within a factor of 1.42 of the modulus, and cheap: what pivoting compares.
static Real taxicab(Number a) { return fabs(real_part(a)) + fabs(imag_part(a)); }
