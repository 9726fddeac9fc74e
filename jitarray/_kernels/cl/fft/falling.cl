{# Real numbers from `at` downwards. The lanes past `count` are zero. #}
INLINE Lanes load_falling(global const Real *at, long count)
{
{% if width == 1 %}
    // Rusticl loses what passes through a union at a constant place.
    return *at;
{% else %}
    if (count >= WIDTH)
        return reversed(make(load_reals(at - (WIDTH - 1), WIDTH), 0)).re;
    Spread z;
    z.all.re = 0;
    for (int k = 0; k < count; k++)
        z.part[0][k] = at[-k];
    return z.all.re;
{% endif %}
}
