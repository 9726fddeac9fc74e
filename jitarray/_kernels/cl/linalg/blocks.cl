{# Products of blocks on a CPU. A block is SIDE by SIDE numbers, stored by rows, and a panel is a
   column of blocks, which has `end` numbers. #}
{% include "linalg/streamed.cl" %}
{% set complex = dtype.kind == "c" %}
{% set rows = range(2 if complex else 4) %}
#define SIDE (3 * LANES)
#define AREA (SIDE * SIDE)
// Unrolling both loops would only slow the build.
#define EACH_ENTRY(i, j) \
    _Pragma("unroll 1") for (int i = 0; i < SIDE; i++) for (int j = 0; j < SIDE; j++)
#define EACH_BLOCK(i, start) for (long i = (long)(start) * AREA; i < end; i += AREA)

// c = start + a b, or start + a^H b. The sums take twelve registers. They begin at zero, so
// that a sum over many blocks rounds less.
{% for name in ("add_product", "add_adjoint_product") %}
static __attribute__((noinline)) void {{ name }}(
    global Number *c, global const Number *start, global const Number *a, global const Number *b)
{
    for (int i = 0; i < SIDE; i += {{ rows | length }}) {
    {% for r in rows %}{% for s in range(3) %}
        Lanes re{{ r }}{{ s }} = 0, im{{ r }}{{ s }} = 0;
    {% endfor %}{% endfor %}
#pragma unroll 2
        for (long k = 0; k < SIDE; k++) {
    {% for r in rows %}
            const Number a{{ r }} = a[{{ ("(i + %d) * SIDE + k" if name == "add_product" else "k * SIDE + i + %d") % r }}];
        {% for part in (["real", "imag"] if complex else ["real"]) %}{% for s in range(3) %}
            {% set sum = "%s%d%d" % (part[:2], r, s) %}
            {{ sum }} = fma((Lanes){{ part }}_part(a{{ r }}), load_lanes(b + k * SIDE + {{ s }} * LANES), {{ sum }});
        {% endfor %}{% endfor %}
    {% endfor %}
        }
        long at;
    {% for r in rows %}{% for s in range(3) %}
        {% if complex %}
        re{{ r }}{{ s }} {{ "+=" if name == "add_product" else "-=" }} turned(im{{ r }}{{ s }});
        {% endif %}
        at = (i + {{ r }}) * SIDE + {{ s }} * LANES;
        store_lanes(load_lanes(start + at) + re{{ r }}{{ s }}, c + at);
    {% endfor %}{% endfor %}
    }
}

{% endfor %}
// The T for which the reflectors in `count` blocks make I - V T V^H. `gram` is a block of scratch.
static __attribute__((noinline)) void find_triangle(
    global const Number *v, int count, const Number *taus, global Number *t, global Number *gram)
{
    clear(gram, 0, AREA);
    for (long k = 0; k < count; k++)
        add_adjoint_product(gram, gram, v + k * AREA, v + k * AREA);
    EACH_ENTRY(i, j) {
        Number sum = number(i == j, 0);
        for (int k = i; k < j; k++)
            sum = times_plus(-t[i * SIDE + k], gram[k * SIDE + j], sum);
        t[i * SIDE + j] = times(sum, taus[j]);
    }
}
