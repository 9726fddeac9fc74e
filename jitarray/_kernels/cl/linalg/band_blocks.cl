{# What the kernels of two_stage.py share. A band is stored by columns, with room for bulges. #}
{% include "linalg/blocks.cl" %}
#define ACROSS (3 * SIDE - 1)
#define BAND(i, j) band[(long)(j) * ACROSS + (i) + {{ 2 if singular else 1 }} * SIDE - 1]

static __attribute__((noinline)) void scaled_adjoint(
    global Number *target, global const Number *block, Real factor)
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
static __attribute__((noinline)) void factor_panel(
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
    find_triangle(v, count, taus, t, columns);
}
