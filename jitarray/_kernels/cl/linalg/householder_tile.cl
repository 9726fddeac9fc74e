{# A GPU's work-group keeps TILE columns in registers while reflectors pass over them. Each item
   has DEPTH rows, GROUP apart, so accesses coalesce where columns are contiguous. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}

#define TILE {{ tile }}
#define DEPTH {{ depth }}
#define ROW(r) ((int)get_local_id(0) + (r) * GROUP)
// Items that share the first stage of one column's sum.
#define TEAM {{ [1, [16, group // tile] | min] | max }}
#define SCRATCH (TILE * (GROUP + 1 + TEAM + 1))
// Registers can't be indexed, so every loop over them is unrolled.
#define EACH_ROW(r) _Pragma("unroll") for (int r = 0; r < DEPTH; r++)
#define EACH_COLUMN(c) _Pragma("unroll") for (int c = 0; c < TILE; c++)

// Replaces each of the first `count` values with its sum over the group.
static void sum_columns(Number *values, int count, local Number *scratch)
{
    local Number *parts = scratch + TILE * (GROUP + 1), *totals = parts + TILE * TEAM;
    EACH_COLUMN(c)
        if (c < count)
            scratch[c * (GROUP + 1) + get_local_id(0)] = values[c];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(place, 0, count * TEAM) {
        Number sum = 0;
        for (int i = 0; i < GROUP / TEAM; i++)
            sum += scratch[place / TEAM * (GROUP + 1) + place % TEAM + i * TEAM];
        parts[place] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(c, 0, count) {
        Number sum = 0;
        for (int i = 0; i < TEAM; i++)
            sum += parts[c * TEAM + i];
        totals[c] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_COLUMN(c)
        if (c < count)
            values[c] = totals[c];
}

static void load_tile(
    Number x[DEPTH][TILE], global const Number *a, long down, long across, int rows, int columns)
{
    EACH_ROW(r)
        EACH_COLUMN(c)
            x[r][c] = ROW(r) < rows && c < columns ? a[ROW(r) * down + c * across] : number(0, 0);
}

static void store_tile(
    Number x[DEPTH][TILE], global Number *a, long down, long across, int rows, int columns)
{
    EACH_ROW(r)
        EACH_COLUMN(c)
            if (ROW(r) < rows && c < columns)
                a[ROW(r) * down + c * across] = x[r][c];
}

// Reflector j, with its zeros and its one, from the column that stores it.
static void load_reflector(Number *v, global const Number *column, long down, int j, int rows)
{
    EACH_ROW(r)
        v[r] = ROW(r) > j && ROW(r) < rows ? column[ROW(r) * down] : number(ROW(r) == j, 0);
}

// x -= tau v (v^H x).
static void reflect_tile(Number x[DEPTH][TILE], const Number *v, Number tau, local Number *scratch)
{
    Number w[TILE];
    EACH_COLUMN(c) {
        w[c] = 0;
        EACH_ROW(r)
            w[c] = times_plus(conjugate(v[r]), x[r][c], w[c]);
    }
    sum_columns(w, TILE, scratch);
    EACH_COLUMN(c) {
        const Number weight = -times(tau, w[c]);
        EACH_ROW(r)
            x[r][c] = times_plus(v[r], weight, x[r][c]);
    }
}
