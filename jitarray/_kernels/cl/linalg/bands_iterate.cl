{# Shifted QR iteration on the leaves of real tridiagonal or, if `singular`, upper bidiagonal
   matrices. `lanes` work-items share a leaf: each repeats the scalar work and rotates its own rows
   of the vectors, so none waits for another. Values stay unsorted, in the slots where they
   converge, and the vectors are stored by columns. See divide.py for how the leaves are cut. #}
{% include "number.cl" %}
{% set group = 1 %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}
#define WIDTH {{ width }}
typedef {{ syntax.scalar_type(dtype) }}{{ width if width > 1 else "" }} Vector;
// Sweeps for one value before the tolerance starts to grow, and at most.
#define PATIENCE 10
#define MAX_SWEEPS 100

// The rotation that takes (f, g) to (r, 0).
typedef struct { Real c, s, r; } Rotation;

static Rotation rotation(Real f, Real g)
{
    const Real squares = fma(f, f, g * g);
    Real r = sqrt(squares), scale = 1;
    if (squares < REAL_SMALLEST / REAL_EPSILON) {
        scale = REAL_SMALLEST;
        f /= scale;
        g /= scale;
        const Real largest = fmax(fabs(f), fabs(g));
        if (largest == 0)
            return (Rotation){1, 0, 0};
        f /= largest;
        g /= largest;
        scale *= largest;
        r = sqrt(fma(f, f, g * g));
    }
    return (Rotation){f / r, g / r, r * scale};
}

// The rows of a matrix that one work-item rotates. `pitch` and `count` are in vectors.
typedef struct { global Vector *first; int pitch, count; } Rows;

static Rows identity_rows(global Real *z, int size, int pitch, int start, int count)
{
    for (int j = 0; j < size; j++) {
        for (int i = 0; i < count; i++)
            ((global Vector *)(z + j * pitch + start))[i] = 0;
        if (start <= j && j < start + count * WIDTH)
            z[j * pitch + j] = 1;
    }
    return (Rows){(global Vector *)(z + start), pitch / WIDTH, count};
}

static void turn(Rows z, int j, int k, Rotation g)
{
    global Vector *x = z.first + j * z.pitch, *y = z.first + k * z.pitch;
    for (int i = 0; i < z.count; i++) {
        const Vector a = x[i], b = y[i];
        x[i] = fma((Vector)g.c, a, g.s * b);
        y[i] = fma((Vector)g.c, b, -g.s * a);
    }
}

{% if singular %}
// A zero on the diagonal lets rotations clear its column, if it is the last, or else its row.
static void chase_zero(Real *d, Real *e, int low, int high, int zero, Rows u, Rows v)
{
    const bool last = zero == high;
    const int step = last ? -1 : 1, end = last ? low : high;
    Real bulge = e[zero - last];
    d[zero] = e[zero - last] = 0;
    for (int j = zero + step; j != end + step; j += step) {
        const Rotation g = rotation(d[j], bulge);
        d[j] = g.r;
        turn(last ? v : u, j, zero, g);
        if (j != end) {
            bulge = -g.s * e[j - last];
            e[j - last] *= g.c;
        }
    }
}

// Golub and Kahan's step, shifted by the smaller singular value of the last 2 x 2 block.
static void sweep(Real *d, Real *e, int low, int high, Rows u, Rows v)
{
    const Real p = fabs(d[high - 1]), q = fabs(d[high]), corner = e[high - 1];
    const Real shift = 2 * p * q / (rotation(p + q, corner).r + rotation(p - q, corner).r);
    Real f = (fabs(d[low]) - shift) * (copysign((Real)1, d[low]) + shift / d[low]), bulge = e[low];
    for (int k = low; k < high; k++) {
        const Rotation right = rotation(f, bulge);
        if (k > low)
            e[k - 1] = right.r;
        const Real above = fma(right.c, e[k], -right.s * d[k]), next = right.c * d[k + 1];
        const Rotation left = rotation(fma(right.c, d[k], right.s * e[k]), right.s * d[k + 1]);
        d[k] = left.r;
        e[k] = f = fma(left.c, above, left.s * next);
        d[k + 1] = fma(left.c, next, -left.s * above);
        bulge = left.s * e[k + 1];
        e[k + 1] *= left.c;
        turn(v, k, k + 1, right);
        turn(u, k, k + 1, left);
    }
}
{% else %}
// An implicit QR step with Wilkinson's shift.
static void sweep(Real *d, Real *e, int low, int high, Rows v)
{
    const Real half_gap = (d[high - 1] - d[high]) / 2, corner = e[high - 1];
    const Real root = copysign(rotation(half_gap, corner).r, half_gap);
    Real f = d[low] - d[high] + corner * (corner / (half_gap + root)), bulge = e[low];
    for (int k = low; k < high; k++) {
        const Rotation g = rotation(f, bulge);
        if (k > low)
            e[k - 1] = g.r;
        const Real t = fma(d[k + 1] - d[k], g.s, 2 * g.c * e[k]);
        d[k] = fma(g.s, t, d[k]);
        d[k + 1] = fma(-g.s, t, d[k + 1]);
        e[k] = f = fma(g.c, t, -e[k]);
        bulge = g.s * e[k + 1];
        e[k + 1] *= g.c;
        turn(v, k, k + 1, g);
    }
}
{% endif %}

kernel void bands_iterate(
    global const Real *bands, global Real *values, global Real *right,
{% if singular %}
    global Real *left,
{% endif %}
    const int n, const int size, const int leaves, const int pitch, const int lanes,
    const long items)
{
    if (get_global_id(0) >= items)
        return;
    const long leaf = get_global_id(0) / lanes;
    const int lane = get_global_id(0) % lanes, first = leaf % leaves * size, last = size - 1;
    bands += leaf / leaves * 2 * n;
    Real d[{{ longest }}], e[{{ longest }}], largest = 0;
    for (int k = 0; k < size; k++) {
        d[k] = first + k < n ? bands[first + k] : 0;
        e[k] = first + k + 1 < n ? bands[n + first + k] : 0;
    }
{% if singular %}
    if (leaf % leaves < leaves - 1)
        d[last] = 0;
{% else %}
    if (0 < first && first < n)
        d[0] -= fabs(bands[n + first - 1]);
    d[last] -= fabs(e[last]);
{% endif %}
    e[last] = 0;
    for (int k = 0; k < size; k++)
        largest = fmax(largest, fmax(fabs(d[k]), fabs(e[k])));
    const Real scale = unit_scale(largest);
    for (int k = 0; k < size; k++) {
        d[k] *= scale;
        e[k] *= scale;
    }

    const int count = pitch / lanes / WIDTH, start = lane * count * WIDTH;
    const Rows v = identity_rows(right + leaf * size * pitch, size, pitch, start, count);
{% if singular %}
    const Rows u = identity_rows(left + leaf * size * pitch, size, pitch, start, count);
{% endif %}
    int high = last, sweeps = 0;
    while (high > 0 && sweeps < MAX_SWEEPS) {
        // Between two equal values, rounding can hold an entry at a few epsilons for ever.
        const Real tiny = REAL_EPSILON * fmax((Real)(sweeps - PATIENCE), REAL_EPSILON);
        int low = high;
        while (low > 0 &&
               fabs(e[low - 1]) > fmax(tiny, REAL_EPSILON / 2 * (fabs(d[low - 1]) + fabs(d[low]))))
            low--;
        if (low > 0)
            e[low - 1] = 0;
        if (low == high) {
            high--;
            sweeps = 0;
            continue;
        }
{% if singular %}
        int zero = high;
        while (zero >= low && !(fabs(d[zero]) <= tiny))
            zero--;
        // Each chase splits the leaf for good, so only sweeps need counting.
        if (zero >= low) {
            chase_zero(d, e, low, high, zero, u, v);
            continue;
        }
        sweep(d, e, low, high, u, v);
{% else %}
        sweep(d, e, low, high, v);
{% endif %}
        sweeps++;
    }
    for (int k = 0; k < size; k++) {
{% if singular %}
        for (int i = 0; i < (d[k] < 0 ? count : 0); i++)
            v.first[k * v.pitch + i] *= (Real)-1;
        d[k] = fabs(d[k]);
{% endif %}
        if (lane == 0)
            values[leaf * size + k] = high > 0 ? NAN : d[k] / scale;
    }
}
