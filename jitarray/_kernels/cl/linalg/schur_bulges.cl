{# Chases bulges down a Hessenberg matrix h, whose columns are contiguous and `ld` apart. Each bulge
   carries two shifts, as the 2 x 2 block that has them as eigenvalues: so real data stays real. #}
{% include "linalg/hessenberg_products.cl" %}
{% include "linalg/schur_pair.cl" %}

#define MAX_BULGES {{ bulges }}

// A reflector of three rows, or of two if the last element of v is outside the block.
typedef struct { Number tau, v1, v2; Real beta; } Mirror;

// The rows and columns of h that a similarity must reach. Rows above h have negative numbers.
typedef struct { int top, right; } Reach;

static Mirror mirror_of(Number x0, Number x1, Number x2)
{
    const Real tail = fmax(larger_part(x1), larger_part(x2)), size = fmax(tail, larger_part(x0));
    const Real scale = size > REAL_EPSILON && size < 1 / REAL_EPSILON ? 1 : unit_scale(size);
    x1 *= scale;
    x2 *= scale;
    const Reflector r = reflector_from(x0 * scale, squared_modulus(x1) + squared_modulus(x2));
    const Mirror m = {r.tau, times(x1, r.factor), times(x2, r.factor), r.beta / scale};
    const Mirror none = {number(0, 0), number(0, 0), number(0, 0), real_part(x0)};
    return tail > 0 || imag_part(x0) != 0 ? m : none;
}

// The reflector for the first column of (H - s1)(H - s2), where H starts at row k.
static Mirror opening_mirror(global const Number *h, long ld, int k, Pair shifts)
{
    const Pair p = pair_at(h, ld, k);
    const Real scale = unit_scale(taxicab(p.a - shifts.d) + taxicab(shifts.c) + taxicab(p.c));
    const Number c = p.c * scale;
    const Number x0 = times(p.a - shifts.a, (p.a - shifts.d) * scale)
                      - times(shifts.b, shifts.c * scale) + times(p.b, c);
    return mirror_of(x0, times(c, (p.a - shifts.a) + (p.d - shifts.d)), times(c, AT(k + 2, k + 1)));
}

// Reflects x[0], x[step] and, if `three`, x[2 * step], for x = line + i * next with i < count.
// A team of `size` items calls it.
static void reflect_lines(
    global Number *line, long step, long next, int count, Mirror m, bool three, int size)
{
    for (int i = get_local_id(0) % size; i < count; i += size) {
        global Number *x = line + i * next;
        const Number x0 = x[0], x1 = x[step], x2 = three ? x[2 * step] : number(0, 0);
        const Number sum = times_plus(x2, m.v2, times_plus(x1, m.v1, x0));
        const Number weight = times(sum, -m.tau);
        x[0] = x0 + weight;
        x[step] = times_plus(weight, conjugate(m.v1), x1);
        if (three)
            x[2 * step] = times_plus(weight, conjugate(m.v2), x2);
    }
}

// The rows from k on, from the left.
static void reflect_rows(global Number *h, long ld, int k, int right, Mirror m, bool three, int size)
{
    const Mirror adjoint = {conjugate(m.tau), conjugate(m.v1), conjugate(m.v2), m.beta};
    reflect_lines(&AT(k, k), 1, ld, right - k, adjoint, three, size);
}

// The columns from k on, from the right.
static void reflect_columns(
    global Number *h, long ld, int k, int top, int bottom, Mirror m, bool three, int size)
{
{% if group == 1 %}
    for (; three && top + LANES <= bottom; top += LANES) {
        global Number *x = &AT(top, k);
        const Lanes x0 = load_lanes(x), x1 = load_lanes(x + ld), x2 = load_lanes(x + 2 * ld);
        const Lanes sum = lanes_times_plus(x2, m.v2, lanes_times_plus(x1, m.v1, x0));
        const Lanes weight = lanes_times_plus(sum, -m.tau, 0);
        store_lanes(x0 + weight, x);
        store_lanes(lanes_times_plus(weight, conjugate(m.v1), x1), x + ld);
        store_lanes(lanes_times_plus(weight, conjugate(m.v2), x2), x + 2 * ld);
    }
{% endif %}
    reflect_lines(&AT(top, k), ld, 1, bottom - top, m, three, size);
}

// Moves a chain of bulges, three rows apart, through the block from `low` to `high`, while the
// leading bulge is in the rows from `start` to `stop`.
static void chase(
    global Number *h, long ld, int low, int high, Reach reach, int start, int stop, int bulges,
    {{ "global " if bulges > 1 }}const Pair *shifts, local Mirror *mirrors)
{
    const int size = MAX_BULGES > 1 ? min(32, GROUP) : GROUP, team = get_local_id(0) / size;
    for (int lead = start; lead < stop; lead++) {
        const int begin = max(0, lead - high + 4) / 3, end = min(bulges, (lead - low) / 3 + 1);
        EACH(b, begin, end) {
            const int k = lead - 3 * b;
            if (k == low) {
                mirrors[b] = opening_mirror(h, ld, k, shifts[b]);
            } else {
                global Number *x = &AT(k, k - 1);
                mirrors[b] = mirror_of(x[0], x[1], k + 2 < high ? x[2] : number(0, 0));
                x[0] = number(mirrors[b].beta, 0);
                x[1] = x[k + 2 < high ? 2 : 1] = 0;
            }
        }
        SYNC();
        for (int b = begin + team, k = lead - 3 * b; b < end; b += GROUP / size, k = lead - 3 * b)
            reflect_rows(h, ld, k, reach.right, mirrors[b], k + 2 < high, size);
        SYNC();
        for (int b = begin + team, k = lead - 3 * b; b < end; b += GROUP / size, k = lead - 3 * b)
            reflect_columns(h, ld, k, reach.top, min(k + 4, high), mirrors[b], k + 2 < high, size);
        SYNC();
    }
}
