{# For kernels that visit each of `rows` rows in pieces of WIDTH. An item takes BATCH pieces. #}
{% include "fft/lanes.cl" %}

#define BATCH {{ batch }}

// Runs its body with `row`, the piece's first place `k`, and the number of places `left` from k on.
#define EACH_PIECE(rows, length) \
    const long pieces = ((length) + WIDTH - 1) / WIDTH, start = get_global_id(0) * (long)BATCH; \
    for (long row = start / pieces, k = start % pieces * WIDTH, left = (length) - k, done = 0; \
         done < BATCH && row < (rows); \
         done++, row += left <= WIDTH, k = left <= WIDTH ? 0 : k + WIDTH, left = (length) - k)

// The lanes past `count` are zero.
INLINE Lanes load_reals(global const Real *at, long count)
{
{% if width > 1 %}
    if (count >= WIDTH)
        return vload{{ width }}(0, at);
{% endif %}
    Spread z;
    z.all.re = 0;
    for (int k = 0; k < min(count, (long)WIDTH); k++)
        z.part[0][k] = at[k];
    return z.all.re;
}

INLINE void store_reals(global Real *at, int step, long count, Lanes value)
{
    Spread z;
    z.all = make(value, value);
{% if width > 1 %}
    if (count >= WIDTH) {
        vstore{{ width }}(step > 0 ? value : reversed(z.all).re, 0, step > 0 ? at : at - (WIDTH - 1));
        return;
    }
{% endif %}
    for (int k = 0; k < min(count, (long)WIDTH); k++)
        at[k * step] = z.part[0][k];
}
