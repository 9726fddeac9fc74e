{# Sums over the features of a term of two points, for ROWS points of `a` against a tile of `b`.

   `a` has a row for each point. `b` has the shape (tiles, features, TILE), and a work-item takes
   some vectors of a tile, LANES apart, so that a GPU's neighbouring items read neighbouring points.
   A "paired" term takes two features at a time. #}
{% set real = syntax.scalar_type(dtype) %}
{% set step = 2 if term == "paired" else 1 %}
{% set unweighted = {
    "square": "fma(x - y, x - y, SUM)", "product": "fma(x, y, SUM)", "paired": "fma(x - y, next_x - next_y, SUM)",
    "largest": "fabs(x - y) > SUM ? fabs(x - y) : SUM",
} %}
{% set terms = {
    "square": "(x - y) * (x - y)", "product": "x * y", "gap": "fabs(x - y)",
    "power": "pow(fabs(x - y), (Vector)power)",
    "unequal": "x != y ? (Vector)1 : (Vector)0",
    "relative": "fabs(x - y) / (x == 0 & y == 0 ? (Vector)1 : fabs(x) + fabs(y))",
    "entropy": "x < 0 | y < 0 ? (Vector)INFINITY : (x > 0 ? x * log(2 * x / (x + y)) : x) + (y > 0 ? y * log(2 * y / (x + y)) : y)",
} %}
{% set added = "fma((Vector)weights[k], %s, SUM)" % terms[term] if weighted else unweighted[term] if term in unweighted else "SUM + (%s)" % terms[term] %}
typedef {{ real }} Real;
typedef {{ syntax.vector(real, width) }} Vector;
#define ROWS {{ rows }}
#define WIDTH {{ width }}
#define LANES {{ lanes }}
#define TILE {{ vectors * lanes * width }}
#define LOAD(at) {{ "vload%d(0, at)" % width if width > 1 else "(*(at))" }}
#define STORE(value, at) {{ "vstore%d(value, 0, at)" % width if width > 1 else "*(at) = (value)" }}
// Tells Intel's compiler not to vectorize across work-items.
#define VECTORIZED {{ "__attribute__((vec_type_hint(Vector)))" if width > 1 else "" }}

// Leaves them in `sums`. Rows past the last repeat it.
static inline __attribute__((always_inline)) void add_terms(
    Vector sums[ROWS][{{ vectors }}], global const Real *a, long pitch, long left, global const Real *b,
    int features, global const Real *weights, Real power)
{
{% for r in range(rows) %}
    global const Real *row{{ r }} = a + min({{ r }}L, left - 1) * pitch;
    Vector {% for v in range(vectors) %}sum{{ r }}_{{ v }} = 0{{ ";" if loop.last else ", " }}{% endfor %}

{% endfor %}
    for (int k = 0; k < features; k += {{ step }}, b += {{ step }} * TILE) {
{% for v in range(vectors) %}
        const Vector y{{ v }} = LOAD(b + {{ v }} * LANES * WIDTH);
{% endfor %}
{% for r in range(rows) %}
{% for v in range(vectors) %}
        {
            const Vector x = row{{ r }}[k], y = y{{ v }};
{% if step > 1 %}
            const Vector next_x = row{{ r }}[k + 1], next_y = LOAD(b + TILE + {{ v }} * LANES * WIDTH);
{% endif %}
            sum{{ r }}_{{ v }} = {{ added | replace("SUM", "sum%d_%d" % (r, v)) }};
        }
{% endfor %}
{% endfor %}
    }
{% for r in range(rows) %}
{% for v in range(vectors) %}
    sums[{{ r }}][{{ v }}] = sum{{ r }}_{{ v }};
{% endfor %}
{% endfor %}
}

// The lanes of a vector from `first` to `last`. `at` is the place of lane 0, which may lie outside.
static inline __attribute__((always_inline)) void store_some(Vector value, global Real *output, long at, long first, long last)
{
    if (first <= 0 && last >= WIDTH) {
        STORE(value, output + at);
{% if width > 1 %}
    } else {
        Real lanes[WIDTH];
        STORE(value, lanes);
        for (long j = max(first, 0L); j < min(last, (long)WIDTH); j++)
            output[at + j] = lanes[j];
{% endif %}
    }
}
