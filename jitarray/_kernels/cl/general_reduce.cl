{# The general kernel's reducers, as in reducers.py but chosen at run time. `h.real` is the bytes
   of the floating type, or 0 for integers. #}
{% macro real(type, bits) %}{{ "as_float((uint)%s)" % bits if type == "float" else "as_double(%s)" % bits }}{% endmacro %}
{% macro bits(type, real) %}{{ "as_uint" if type == "float" else "as_long" }}({{ real }}){% endmacro %}
// A sum has its rounding error beside it, and an extreme its place. A variance sums squares, and
// keeps the plain total of the deviations too.
typedef struct { long value, beside, total; } State;

static State lift(Header h, long x, int place)
{
    State a = { x, h.reducer >= DO_MAX ? place : 0, x };
{% for type, size in reals %}
    if (h.real == {{ size }} && (h.reducer == DO_VAR || h.reducer == DO_STD))
        a.value = {{ bits(type, real(type, "x") ~ " * " ~ real(type, "x")) }};
{% endfor %}
    return a;
}

// `b` comes after `a`.
static State merge(Header h, State a, State b)
{
    const bool highest = h.reducer == DO_MAX || h.reducer == DO_ARGMAX;
{% for type, size in reals %}
    if (h.real == {{ size }}) {
        const {{ type }} x = {{ real(type, "a.value") }}, y = {{ real(type, "b.value") }};
        if (h.reducer >= DO_MAX)
            return x == x && !(highest ? y <= x : y >= x) ? b : a;
        const {{ type }} sum = x + y, moved = sum - x;
        const {{ type }} lost = (x - (sum - moved)) + (y - moved) + {{ real(type, "b.beside") }};
        a.value = {{ bits(type, "sum") }};
        a.beside = {{ bits(type, real(type, "a.beside") ~ " + lost") }};
        a.total = {{ bits(type, real(type, "a.total") ~ " + " ~ real(type, "b.total")) }};
        return a;
    }
{% endfor %}
    if (h.reducer >= DO_MAX)
        return (highest ? b.value > a.value : b.value < a.value) ? b : a;
    a.value = (ulong)a.value + (ulong)b.value;
    return a;
}

static long finish(Header h, State a, long divisor)
{
    if (h.reducer >= DO_MAX)
        return h.reducer >= DO_ARGMAX ? a.beside : a.value;
{% for type, size in reals %}
    if (h.real == {{ size }}) {
        const {{ type }} error = {{ real(type, "a.beside") }}, total = {{ real(type, "a.total") }};
        {{ type }} sum = {{ real(type, "a.value") }} + (isfinite(error) ? error : 0);
        if (h.reducer >= DO_VAR && isfinite(sum))
            sum = fmax(sum - total * (total / h.count), 0);
        sum = h.reducer == DO_SUM ? sum : sum / {{ real(type, "divisor") }};
        return {{ bits(type, "h.reducer == DO_STD ? sqrt(sum) : sum") }};
    }
{% endfor %}
    return a.value;
}
