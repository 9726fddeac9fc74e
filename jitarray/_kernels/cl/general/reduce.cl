{# The general kernel's reducers, as in reducers.py but chosen at run time. #}
{% macro real(type, bits) %}{{ "as_float((uint)%s)" % bits if type == "float" else "as_double(%s)" % bits }}{% endmacro %}
{% macro bits(type, real) %}{{ "as_uint" if type == "float" else "as_long" }}({{ real }}){% endmacro %}
{% macro two_sum(type, sum, error, term, its_error) -%}
{ const {{ type }} t = {{ term }}, s = {{ sum }} + t, moved = s - {{ sum }}; {{ error }} += ({{ sum }} - (s - moved)) + (t - moved) + {{ its_error }}; {{ sum }} = s; }
{%- endmacro %}
// A sum has its rounding error beside it, and an extreme its place. A variance sums squares, and
// keeps the plain total of the deviations too.
typedef struct { long value, beside, total, has_terms; } State;

{{ called }}static State merge(local const Ending *e, State a, State b)
{
    if (!a.has_terms || !b.has_terms)
        return a.has_terms ? a : b;
    const bool highest = e->reducer == DO_MAX || e->reducer == DO_ARGMAX, earlier = b.beside < a.beside;
{% for type, size in reals %}
    if (e->real == {{ size }}) {
        {{ type }} x = {{ real(type, "a.value") }}, error = {{ real(type, "a.beside") }};
        const {{ type }} y = {{ real(type, "b.value") }};
        if (e->reducer >= DO_MAX)
            return (x == y || (x != x && y != y) ? earlier : x == x && !(highest ? y < x : y > x)) ? b : a;
        {{ two_sum(type, "x", "error", "y", real(type, "b.beside")) }}
        a.value = {{ bits(type, "x") }};
        a.beside = {{ bits(type, "error") }};
        a.total = {{ bits(type, real(type, "a.total") ~ " + " ~ real(type, "b.total")) }};
        return a;
    }
{% endfor %}
    if (e->reducer >= DO_MAX)
        return (a.value == b.value ? earlier : (b.value > a.value) == highest) ? b : a;
    a.value = (ulong)a.value + (ulong)b.value;
    return a;
}

// The state of `n` terms, of which the first has this place in its result.
{{ called }}static State fold(local const Ending *e, const long *terms, const long *errors, bool has_errors, int n, int place)
{
    State a = { 0, 0, 0, 1 };
    const bool highest = e->reducer == DO_MAX || e->reducer == DO_ARGMAX, squares = e->reducer >= DO_VAR;
    int k = 0, best = 0;
{% for type, size in reals %}
    if (e->real == {{ size }} && e->reducer < DO_MAX) {
        {{ type }} sum = 0, error = 0, total = 0;
{% if strip > width %}
{% set vector = type ~ width %}
        if (n > {{ width }} && !has_errors) {
            {{ vector }} sums = 0, lost = 0, totals = 0;
#pragma unroll 1
            for (; k < n; k += {{ width }}) {
                const {{ lanes }} kept = vload{{ width }}(0, terms + k) & ({{ syntax.lane_numbers("long", width) }} < ({{ lanes }})(n - k));
                const {{ vector }} x = as_{{ vector }}({{ "convert_uint%d(kept)" % width if size == 4 else "kept" }});
                totals += x;
                {{ two_sum(vector, "sums", "lost", "squares ? x * x : x", "-0.0f") }}
            }
{% for gap in (4, 2, 1) %}
            {{ two_sum(vector, "sums", "lost", syntax.rotate("sums", width, gap), syntax.rotate("lost", width, gap)) }}
            totals += {{ syntax.rotate("totals", width, gap) }};
{% endfor %}
            sum = sums.s0, error = lost.s0, total = totals.s0;
        }
{% endif %}
#pragma unroll 1
        for (; k < n; k++) {
            const {{ type }} x = {{ real(type, "terms[k]") }};
            total += x;
            {{ two_sum(type, "sum", "error", "squares ? x * x : x", "(has_errors ? " ~ real(type, "errors[k]") ~ " : 0)") }}
        }
        a.value = {{ bits(type, "sum") }}, a.beside = {{ bits(type, "error") }}, a.total = {{ bits(type, "total") }};
        return a;
    }
    if (e->real == {{ size }}) {
        {{ type }} extreme = {{ real(type, "terms[0]") }};
#pragma unroll 1
        for (k = 1; k < n && extreme == extreme; k++) {
            const {{ type }} x = {{ real(type, "terms[k]") }};
            if (!(highest ? x <= extreme : x >= extreme))
                extreme = x, best = k;
        }
    }
{% endfor %}
    if (e->reducer < DO_MAX) {
#pragma unroll 1
        for (; k < n; k++)
            a.value = (ulong)a.value + (ulong)terms[k];
        return a;
    }
    if (!e->real) {
        // With every bit flipped, the least is the greatest.
        const long flip = highest ? 0 : -1;
        long extreme = terms[0] ^ flip;
#pragma unroll 1
        for (k = 1; k < n; k++)
            if ((terms[k] ^ flip) > extreme)
                extreme = terms[k] ^ flip, best = k;
    }
    a.value = terms[best], a.beside = place + best;
    return a;
}

{{ called }}static void finish(local const Ending *e, State a, int count, global uchar *buffer, int result)
{
    long value = e->reducer >= DO_ARGMAX ? a.beside : a.value;
{% for type, size in reals %}
    if (e->real == {{ size }} && e->reducer < DO_MAX) {
        const {{ type }} error = {{ real(type, "a.beside") }}, total = {{ real(type, "a.total") }};
        // After an overflow or an infinity the error is NaN, and the plain sum is the answer.
        {{ type }} sum = {{ real(type, "a.value") }} + (isfinite(error) ? error : 0);
        if (e->reducer >= DO_VAR && isfinite(sum))
            sum = fmax(sum - total * (total / count), 0);
        sum = e->reducer == DO_SUM ? sum : sum / {{ real(type, "e->divisor") }};
        value = {{ bits(type, "e->reducer == DO_STD ? sqrt(sum) : sum") }};
    }
{% endfor %}
    store(buffer, e->stored, e->offset + result * e->stride, value);
}
