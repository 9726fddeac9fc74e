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
// Registers can't be indexed or passed, so loops over them are unrolled and functions inlined.
#define INLINE static inline __attribute__((always_inline))
#define EACH_ROW(r) _Pragma("unroll") for (int r = 0; r < DEPTH; r++)
#define EACH_COLUMN(c) _Pragma("unroll") for (int c = 0; c < TILE; c++)

// Replaces each of the first `count` values with its sum over the group.
INLINE void sum_columns(Number *values, int count, local Number *scratch)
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

// Loads are clamped, not skipped: PoCL's build time is exponential in the number of branches.
INLINE void load_tile(
    Number x[DEPTH][TILE], global const Number *a, long down, long across, int rows, int columns)
{
    EACH_ROW(r) {
        EACH_COLUMN(c) {
            const Number value = a[min(ROW(r), rows - 1) * down + min(c, columns - 1) * across];
            x[r][c] = ROW(r) < rows ? value : (Number)0;
        }
    }
    // A clamped load reads a row that another item will store.
    SYNC();
}

// Stores the tile's first column, and moves the others up.
INLINE void shift_out(Number x[DEPTH][TILE], global Number *column, long down, int rows)
{
    EACH_ROW(r) {
        if (ROW(r) < rows)
            column[ROW(r) * down] = x[r][0];
        EACH_COLUMN(c)
            x[r][c] = x[r][c + 1 < TILE ? c + 1 : c];
    }
}

// Reflector j, with its zeros and its one, from the column that stores it.
INLINE void load_reflector(Number *v, global const Number *column, long down, int j, int rows)
{
    EACH_ROW(r) {
        const Number value = column[min(ROW(r), rows - 1) * down], rest = number(ROW(r) == j, 0);
        v[r] = (ROW(r) > j) & (ROW(r) < rows) ? value : rest;
    }
}

// x -= tau v (v^H x).
INLINE void reflect_tile(Number x[DEPTH][TILE], const Number *v, Number tau, local Number *scratch)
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
