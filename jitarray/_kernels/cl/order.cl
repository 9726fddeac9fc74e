{# The order that sorts and searches share: NaN is last in either direction, and the zeros tie. #}
{% set scalar = syntax.scalar_type(dtype) %}
typedef {{ scalar }}{{ 2 if dtype.kind == "c" else "" }} Value;
{% if by_bits %}
{% set signed = "int" if scalar == "float" else "long" %}

// An integer in the order of `x`, for a device whose comparisons take subnormals for zero.
static {{ signed }} rank_of({{ scalar }} x)
{
    const {{ signed }} bits = as_{{ signed }}(x), size = bits & {{ signed | upper }}_MAX;
    return isnan(x) ? 0 : bits < 0 ? -size : size;
}
{% endif %}

static bool before(Value a, Value b)
{
{% set less = ">" if descending else "<" %}
{% if dtype.kind == "c" %}
    // NumPy's order: no NaN, then NaN in the imaginary part, in the real part, and in both.
    const int a_nans = 2 * isnan(a.x) + isnan(a.y), b_nans = 2 * isnan(b.x) + isnan(b.y);
    if (a_nans != b_nans)
        return a_nans < b_nans;
{% if by_bits %}
    const {{ signed }} a_x = rank_of(a.x), b_x = rank_of(b.x);
    return a_x == b_x ? rank_of(a.y) {{ less }} rank_of(b.y) : a_x {{ less }} b_x;
{% else %}
    return a.x {{ less }} b.x || (!(b.x {{ less }} a.x) && a.y {{ less }} b.y);
{% endif %}
{% elif by_bits %}
    return (a == a) & ((b != b) | (rank_of(a) {{ less }} rank_of(b)));
{% elif dtype.kind == "f" %}
    return (a == a) & !(b {{ less }}= a);
{% else %}
    return a {{ less }} b;
{% endif %}
}

static Value fetch(global const {{ scalar }} *values, long at)
{
    return {{ "vload2(at, values)" if dtype.kind == "c" else "values[at]" }};
}

static void put(global {{ scalar }} *values, long at, Value value)
{
    {{ "vstore2(value, at, values)" if dtype.kind == "c" else "values[at] = value" }};
}
