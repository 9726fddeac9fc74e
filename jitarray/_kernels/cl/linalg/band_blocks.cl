{# What the kernels of two_stage.py share. A block is SIDE by SIDE numbers, stored by rows, and a
   panel is a column of blocks. A band is stored by columns, with room for the bulges. #}
{% include "linalg/streamed.cl" %}
{% set complex = dtype.kind == "c" %}
{% set rows = range(2 if complex else 4) %}
#define SIDE (3 * LANES)
#define AREA (SIDE * SIDE)
#define EACH_ENTRY(i, j) for (int i = 0; i < SIDE; i++) for (int j = 0; j < SIDE; j++)
#define EACH_BLOCK(i, start) for (long i = (long)(start) * AREA; i < end; i += AREA)
#define ACROSS (3 * SIDE - 1)
#define BAND(i, j) band[(long)(j) * ACROSS + (i) + {{ 2 if singular else 1 }} * SIDE - 1]

// c = start + a b, or start + a^H b. The sums take twelve registers.
{% for name in ("add_product", "add_adjoint_product") %}
static __attribute__((noinline)) void {{ name }}(
    global Number *c, global const Number *start, global const Number *a, global const Number *b)
{
    for (int i = 0; i < SIDE; i += {{ rows | length }}) {
    {% for r in rows %}{% for s in range(3) %}
        Lanes re{{ r }}{{ s }} = load_lanes(start + (i + {{ r }}) * SIDE + {{ s }} * LANES), im{{ r }}{{ s }} = 0;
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
    {% for r in rows %}{% for s in range(3) %}
        {% if complex %}
        re{{ r }}{{ s }} {{ "+=" if name == "add_product" else "-=" }} turned(im{{ r }}{{ s }});
        {% endif %}
        store_lanes(re{{ r }}{{ s }}, c + (i + {{ r }}) * SIDE + {{ s }} * LANES);
    {% endfor %}{% endfor %}
    }
}

{% endfor %}
static void scaled_adjoint(global Number *target, global const Number *block, Real factor)
{
    EACH_ENTRY(i, j)
        target[i * SIDE + j] = conjugate(block[j * SIDE + i]) * factor;
}

static void gather_block(global Number *target, global const Number *x, long step, int count)
{
    for (int i = 0; i < AREA; i += LANES)
        store_lanes(gathered(x + i, step, count), target + i);
}

// Factorises `count` blocks as (I - V T V^H) R, and leaves V in their place. `columns` is a panel
// of scratch.
static void factor_panel(
    global Number *v, int count, global Number *t, global Number *r, global Number *columns)
{
    const int rows = count * SIDE;
    const long across = (count | 1) * SIDE;
    Number taus[SIDE];
    for (long i = 0; i < rows; i++)
        for (int j = 0; j < SIDE; j++)
            columns[j * across + i] = v[i * SIDE + j];
    for (int j = 0; j < SIDE; j++) {
        global Number *x = columns + j * across + j;
        taus[j] = column_reflector(x, 1, rows - j, 0);
        reflect(x, 1, conjugate(taus[j]), x + across, 1, across, rows - j, SIDE - 1 - j, 0);
    }
    EACH_ENTRY(i, j) {
        r[i * SIDE + j] = i <= j ? columns[j * across + i] : number(0, 0);
        if (i <= j)
            columns[j * across + i] = number(i == j, 0);
    }
    for (long i = 0; i < rows; i++)
        for (int j = 0; j < SIDE; j++)
            v[i * SIDE + j] = columns[j * across + i];

    global Number *gram = columns;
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
