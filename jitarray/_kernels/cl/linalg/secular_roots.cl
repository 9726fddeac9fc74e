{# One root of a secular equation for each work-item, by Li's "middle way": the poles on each side
   are replaced by the nearest one, with the same value and slope. A bracket guards each step. #}
{% include "number.cl" %}
{% include "linalg/secular.cl" %}
#define MAX_STEPS 200

// The sum over some poles, near an offset: level + weight / (nearest - offset).
typedef struct { Real level, weight; } Model;

static Model model(Merge m, int start, int stop, Real origin, Real nearest, Real offset)
{
    Model sum = {0, 0};
    const Real distance = nearest - offset;
    for (int j = start; j < stop; j++) {
        const Real pole = gap(m.poles[j], origin), ratio = m.z[j] / (pole - offset);
        sum.level = fma(ratio, ratio * (pole - nearest), sum.level);
        sum.weight = fma(ratio * distance, ratio * distance, sum.weight);
    }
    return sum;
}

// The root in (0, 1) of c - near / x + far / (1 - x).
static Real fraction(Real c, Real near, Real far)
{
    const Real b = c + near + far, t = c - near + far, root = sqrt(fma(t, t, 4 * near * far));
    return b > 0 ? 2 * near / (b + root) : (b - root) / (2 * c);
}

kernel void secular_roots(
    global Real *values, global Real *reals, global int *integers, const int size, const long items)
{
    if (get_global_id(0) >= items)
        return;
    const long pair = get_global_id(0) / size;
    const Merge m = merge_at(reals, integers, pair, size);
    const int i = get_global_id(0) % size, count = m.counts[0];
    if (i >= count)
        return;

    // Root i lies between poles i and i + 1, and the last within the sum of z^2 of its pole.
    const bool last = i == count - 1;
    Real span = last ? 0 : gap(m.poles[i + 1], m.poles[i]);
    for (int j = 0; j < (last ? count : 0); j++)
        span = fma(2 * m.z[j], m.z[j], span);
    int origin = i;
    Real low = 0, high = span, offset = span / 2;
    for (int step = 0; step < MAX_STEPS; step++) {
        const Real start = m.poles[origin];
        const Real below = origin == i ? 0 : -span, above = origin == i ? span : 0;
        const Model left = model(m, 0, i + 1, start, below, offset);
        const Model right = model(m, i + 1, count, start, above, offset);
        const Real c = 1 + left.level + right.level;
        const Real down = left.weight / (below - offset), up = right.weight / (above - offset);
        const Real f = c + down + up, terms = 1 - left.level - down + right.level + up;
        if (step == 0 && f < 0 && !last) {
            origin++;
            offset = -offset;
            high = 0;
        }
        if (f < 0)
            low = offset;
        else
            high = offset;
        const Real next = last          ? left.weight / c
                          : origin == i ? span * fraction(c * span, left.weight, right.weight)
                                        : -span * fraction(-c * span, right.weight, left.weight);
        const bool inside = low < next && next < high;
        const bool close = fabs(next - offset) <= 2 * REAL_EPSILON * fabs(offset);
        if (close || fabs(f) <= 2 * REAL_EPSILON * terms) {
            offset = inside ? next : offset;
            break;
        }
        offset = inside ? next : (low + high) / 2;
        if (!(low < offset && offset < high))
            break;
    }
    const Real pole = m.poles[origin];
    m.origins[i] = origin;
    m.offsets[i] = offset;
    values[pair * size + m.slots[i]] =
        {{ "sqrt(fma(pole, pole, offset))" if singular else "(pole + offset)" }} / m.scale[0];
}
