{# LANES consecutive numbers as one vector, for a CPU's inner loops. Include number.cl first. #}
{% set real = syntax.scalar_type(dtype) %}
{% set lanes = width // 2 if dtype.kind == "c" else width %}
#define LANES {{ lanes }}
typedef {{ real }}{{ width }} Lanes;

static Lanes load_lanes(global const Number *x) { return vload{{ width }}(0, (global const Real *)x); }
static void store_lanes(Lanes a, global Number *x) { vstore{{ width }}(a, 0, (global Real *)x); }

// The sum of all parts of all lanes.
static Real sum_parts(Lanes a)
{
{% for half in (8, 4, 2) if half < width %}
    const {{ real }}{{ half }} a{{ half }} = {{ "a" if loop.first else "a%d" % (2 * half) }}.lo + {{ "a" if loop.first else "a%d" % (2 * half) }}.hi;
{% endfor %}
    return a2.x + a2.y;
}

// Each pair of parts exchanged.
static Lanes swapped(Lanes a) { return a.s{{ "1032547698badcfe"[:width] }}; }

// Each lane times i. Products with a complex number are a * re + turned(a) * im.
static Lanes turned(Lanes a)
{
{% if dtype.kind == "c" %}
    return swapped(a) * (Lanes)({{ (["-1, 1"] * lanes) | join(", ") }});
{% else %}
    return (Lanes)0;
{% endif %}
}

// a * b + c in each lane.
static Lanes lanes_times_plus(Lanes a, Number b, Lanes c)
{
{% if dtype.kind == "c" %}
    c = fma(swapped(a), (Lanes)({{ (["-b.y, b.y"] * lanes) | join(", ") }}), c);
{% endif %}
    return fma(a, (Lanes)real_part(b), c);
}
