{# A Pack is WIDTH neighbouring Numbers: one vector register on a CPU, and one Number on a GPU.
   Loops shared by a work-group of GROUP items vanish in the CPU family, where GROUP is 1. #}
{% include "number.cl" %}

{% set complex = dtype.kind == "c" %}
{% set lanes = width * (2 if complex else 1) %}
#define WIDTH {{ width }}
#define PACKS(count) (((count) + WIDTH - 1) / WIDTH)
{% include "group.cl" %}

typedef {{ syntax.scalar_type(dtype) }}{{ lanes if lanes > 1 else "" }} Pack;

{% if complex %}
// c + a * b
static Pack pack_times_plus(Number a, Pack b, Pack c)
{
    const Pack turn = (Pack)({{ (["-a.y, a.y"] * width) | join(", ") }});
    return fma((Pack)a.x, b, fma(turn, b.s{{ "1032547698badcfe"[:lanes] }}, c));
}

// Smith's method, which never squares the divisor.
static Pack pack_over(Pack a, Number b)
{
    const bool wide = fabs(b.x) >= fabs(b.y);
    const Real major = wide ? b.x : b.y, minor = wide ? b.y : b.x, ratio = minor / major;
    const Number turn = wide ? number(1, -ratio) : number(ratio, -1);
    return pack_times_plus(turn, a, (Pack)0) / fma(minor, ratio, major);
}
{% else %}
static Pack pack_times_plus(Number a, Pack b, Pack c) { return fma((Pack)a, b, c); }
static Pack pack_over(Pack a, Number b) { return a / b; }
{% endif %}

typedef union { Pack pack; Number numbers[WIDTH]; } Lanes;

// The first WIDTH of `count` numbers that lie `step` apart, with zeros for any that are missing.
static Pack load_pack(global const Number *source, long step, long count)
{
{% if width > 1 %}
    if (step == 1 && count >= WIDTH)
        return vload{{ lanes }}(0, (global const Real *)source);
    Lanes lanes = {(Pack)0};
    for (int k = 0; k < min(count, (long)WIDTH); k++)
        lanes.numbers[k] = source[k * step];
    return lanes.pack;
{% else %}
    return *source;
{% endif %}
}

// Stores no more than `count` numbers.
static void store_pack(Pack pack, global Number *target, long count)
{
{% if width > 1 %}
    if (count >= WIDTH) {
        vstore{{ lanes }}(pack, 0, (global Real *)target);
        return;
    }
    const Lanes lanes = {pack};
    for (int k = 0; k < count; k++)
        target[k] = lanes.numbers[k];
{% else %}
    *target = pack;
{% endif %}
}

// What pivoting maximises. NaN wins, so that it spreads and isn't taken for a zero column.
static Real pivot_size(Number a)
{
    const Real size = taxicab(a);
    return size == size ? size : (Real)INFINITY;
}

{% if group == 1 %}
// Even a barrier for one item costs a CPU driver its registers.
#undef SYNC
#define SYNC()
{% endif %}
