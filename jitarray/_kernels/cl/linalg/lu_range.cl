{# Finds a power of two that gives [A | B] room to grow in elimination. It changes no solution.
   Include solver_packs.cl first. #}
{% set lanes = width * (2 if dtype.kind == "c" else 1) %}
#define ROOM 32
#define TOP_EXPONENT {{ "FLT" if syntax.scalar_type(dtype) == "float" else "DBL" }}_MAX_EXP

static Pack larger(Pack size, Pack a) { return fabs(a) > size ? fabs(a) : size; }
static Pack smaller_nonzero(Pack size, Pack a) { return fabs(a) < size && a != (Pack)0 ? fabs(a) : size; }

{% for name, pick in [("highest_exponent", "fmax"), ("lowest_exponent", "fmin")] %}
static int {{ name }}(Pack sizes{{ lanes }})
{
{% for half in (8, 4, 2, 1) if half < lanes %}
    const {{ syntax.vector(syntax.scalar_type(dtype), half) }} sizes{{ half }} = {{ pick }}(sizes{{ 2 * half }}.lo, sizes{{ 2 * half }}.hi);
{% endfor %}
    return ilogb(sizes1);
}

{% endfor %}
static bool is_crowded(int highest) { return highest >= TOP_EXPONENT - ROOM && highest < TOP_EXPONENT; }

// It stops short of pushing the smallest numbers nearer to their limit than the largest are.
static Real scale_for(int highest, int lowest)
{
    return is_crowded(highest) ? ldexp((Real)1, -clamp((highest + lowest) / 2, 0, ROOM)) : 1;
}
