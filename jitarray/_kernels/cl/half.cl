{# A float16 is a ushort, in memory and in registers. Arithmetic converts it to float and back,
   by the two functions that every device has without cl_khr_fp16. #}
{% set bits, real = "ushort%d" % width, "float%d" % width %}
static {{ real }} from_half({{ bits }} x)
{
    return vload_half{{ width }}(0, (private const half *)&x);
}

static {{ bits }} to_half({{ real }} x)
{
    {{ bits }} result;
    vstore_half{{ width }}_rte(x, 0, (private half *)&result);
    return result;
}

static {{ bits }} next_half({{ bits }} x, {{ bits }} y)
{
    const {{ real }} from = from_half(x), to = from_half(y);
    const short{{ width }} grows = convert_short{{ width }}((from < to) == (from > ({{ real }})0));
    {{ bits }} next = grows ? x + (ushort)1 : x - (ushort)1;
    next = convert_short{{ width }}(from == ({{ real }})0) ? (y & (ushort)0x8000) | (ushort)1 : next;
    next = convert_short{{ width }}(from == to) ? y : next;
    return convert_short{{ width }}(isunordered(from, to)) ? ({{ bits }})0x7e00 : next;
}
{% if from_double %}

// Truncates, and marks a loss in the last bit, so that rounding to half happens only once.
static {{ real }} to_odd(double{{ width }} x)
{
    const {{ real }} nearest = convert_{{ real }}(x);
    const double{{ width }} back = convert_double{{ width }}(nearest);
    const int{{ width }} truncated = as_int{{ width }}(nearest) + convert_int{{ width }}(fabs(back) > fabs(x));
    return as_{{ real }}(truncated | (convert_int{{ width }}(back != x) & 1));
}
{% endif %}
