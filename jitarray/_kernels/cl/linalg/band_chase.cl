{# Takes a lower Hermitian band to tridiagonal form or, if `singular`, an upper band to bidiagonal.

   Sweep s clears column or row s. That makes a bulge further down, of which each step clears only
   the first line, since the next sweeps meet the rest. A work-group takes a matrix. Zeros follow
   the band, so every step has whole windows. #}
{% include "linalg/band_blocks.cl" %}
// Sweeps that go down the band together, a step apart, while it is in the cache.
#define SWEEPS 8
#define INLINE static __attribute__((always_inline))
#define THIRDS(s) _Pragma("unroll") for (int s = 0; s < 3; s++)

// A reflector I - tau v v^H.
typedef struct { union { Lanes lanes[3]; Number numbers[SIDE]; } v; Number tau; } Mirror;

// The reflector that takes x to (beta, 0, ...), from the right if it is a row. Spoils x.
INLINE Number find_mirror(global Number *x, const bool is_row, Mirror *h)
{
    const int step = is_row ? ACROSS : 1;
    const Number first = is_row ? conjugate(*x) : *x;
    *x = 0;
    if (is_row)
        for (int i = 0; i < SIDE; i++)
            h->v.numbers[i] = conjugate(x[i * step]);
    else
        THIRDS(s) h->v.lanes[s] = load_lanes(x + s * LANES);
    Lanes sums = 0;
    THIRDS(s) sums = fma(h->v.lanes[s], h->v.lanes[s], sums);
    const Real squares = sum_parts(sums);
    Number beta;
    if (squares > SAFE_SQUARE) {
        const Reflector found = reflector_from(first, squares);
        THIRDS(s) h->v.lanes[s] = lanes_times_plus(h->v.lanes[s], found.factor, 0);
        h->tau = found.tau;
        beta = number(found.beta, 0);
    } else {
        for (int i = 0; i < SIDE; i++)
            x[i * step] = i ? h->v.numbers[i] : first;
        h->tau = make_reflector(x, step, SIDE, 0);
        for (int i = 0; i < SIDE; i++)
            h->v.numbers[i] = x[i * step];
        beta = *x;
    }
    h->v.numbers[0] = number(1, 0);
    return beta;
}

INLINE void put_line(global Number *x, const int step, Number beta)
{
    for (int i = 0; i < SIDE; i++)
        x[i * step] = i ? number(0, 0) : beta;
}

// tau A v, for a window A.
INLINE void product(global const Number *a, const Mirror *h, Lanes *x)
{
    Lanes even[3] = {0, 0, 0}, odd[3] = {0, 0, 0};
    for (int j = 0; j < SIDE; j += 2, a += 2 * ACROSS) {
        THIRDS(s) even[s] = lanes_times_plus(load_lanes(a + s * LANES), h->v.numbers[j], even[s]);
        THIRDS(s) odd[s] =
            lanes_times_plus(load_lanes(a + ACROSS + s * LANES), h->v.numbers[j + 1], odd[s]);
    }
    THIRDS(s) x[s] = lanes_times_plus(even[s] + odd[s], h->tau, 0);
}

INLINE void from_right(global Number *a, const Mirror *h)
{
    Lanes x[3];
    product(a, h, x);
    for (int j = 0; j < SIDE; j++, a += ACROSS) {
        const Number weight = -conjugate(h->v.numbers[j]);
        THIRDS(s) store_lanes(lanes_times_plus(x[s], weight, load_lanes(a + s * LANES)), a + s * LANES);
    }
}

INLINE void from_left(global Number *a, int columns, const Mirror *h)
{
    Lanes v[3], scaled[3], x[3];
    THIRDS(s) v[s] = h->v.lanes[s];
    THIRDS(s) scaled[s] = lanes_times_plus(v[s], -h->tau, 0);
    for (int j = 0; j < columns; j++, a += ACROSS) {
        Dot dot = {0, 0};
        THIRDS(s) dot = dot_plus(scaled[s], x[s] = load_lanes(a + s * LANES), dot);
        const Number weight = dot_total(dot);
        THIRDS(s) store_lanes(lanes_times_plus(v[s], weight, x[s]), a + s * LANES);
    }
}

{% if not singular %}
// A window on the diagonal keeps both triangles. Its last column is new to it.
INLINE void from_both_sides(global Number *a, const Mirror *h)
{
    for (int i = 0; i < SIDE; i++)
        a[(SIDE - 1) * ACROSS + i] = conjugate(a[i * ACROSS + SIDE - 1]);
    Lanes v[3], x[3];
    Mirror w;
    Dot dot = {0, 0};
    product(a, h, x);
    THIRDS(s) dot = dot_plus(x[s], v[s] = h->v.lanes[s], dot);
    const Number alpha = times(h->tau, dot_total(dot)) / (Real)-2;
    THIRDS(s) w.v.lanes[s] = x[s] = lanes_times_plus(v[s], alpha, x[s]);
    for (int j = 0; j < SIDE; j++, a += ACROSS) {
        const Number vj = -conjugate(h->v.numbers[j]), wj = -conjugate(w.v.numbers[j]);
        THIRDS(s) store_lanes(
            lanes_times_plus(x[s], vj, lanes_times_plus(v[s], wj, load_lanes(a + s * LANES))),
            a + s * LANES);
    }
}

{% endif %}
kernel void band_chase(global Number *band, const long band_size, global Real *bands, const int n)
{
    band += get_group_id(0) * band_size;
    bands += get_group_id(0) * 2 * n;
    Mirror mirrors[SWEEPS];
    for (int leader = 0; leader < n - 1; leader += SWEEPS) {
        for (int time = 0; time < (n - leader) / SIDE + SWEEPS; time++) {
            for (int k = 0; k < min(SWEEPS, time + 1); k++) {
                const int sweep = leader + k, at = sweep + 1 + (time - k) * SIDE;
                const int before = time == k ? sweep : at - SIDE;
                Mirror *h = mirrors + k;
                if (at >= n)
                    continue;
{% if singular %}
                if (time > k)
                    from_left(&BAND(before, at), SIDE, h);
                Number beta = find_mirror(&BAND(before, at), true, h);
                if (time > k)
                    from_right(&BAND(before, at), h);
                put_line(&BAND(before, at), ACROSS, beta);
                from_right(&BAND(at, at), h);
                put_line(&BAND(at, at), 1, find_mirror(&BAND(at, at), false, h));
                from_left(&BAND(at, at + 1), SIDE - 1, h);
{% else %}
                if (time > k)
                    from_right(&BAND(at, before), h);
                put_line(&BAND(at, before), 1, find_mirror(&BAND(at, before), false, h));
                if (time > k)
                    from_left(&BAND(at, before + 1), SIDE - 1, h);
                from_both_sides(&BAND(at, at), h);
{% endif %}
            }
        }
    }
    for (int i = 0; i < n; i++) {
        bands[i] = real_part(BAND(i, i));
        bands[n + i] = real_part({{ "BAND(i, i + 1)" if singular else "BAND(i + 1, i)" }});
    }
}
