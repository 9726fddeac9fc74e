{# One root of a secular equation for each work-group, by Li's "middle way": the poles on each side
   are replaced by the nearest one, with the same value and slope. A bracket guards each step. #}
{% include "linalg/secular_team.cl" %}
#define MAX_STEPS 200

// The sum over some poles, near an offset: level + weight / (nearest - offset).
typedef struct { Real level, weight; } Model;

static __attribute__((always_inline)) Model model(
    Merge m, int start, int stop, Real origin, Real nearest, Real offset, local Real *scratch)
{
    Pack level = 0, weight = 0;
    const Real distance = nearest - offset;
    EACH_PACK(j, start, stop) {
        const Pack pole = GAP(pack_at(m.poles, j, stop, origin), origin);
        const Pack ratio = pack_at(m.z, j, stop, 0) / (pole - offset);
        level = fma(ratio, ratio * (pole - nearest), level);
        weight = fma(ratio * distance, ratio * distance, weight);
    }
    Model sum;
    sum.level = team_sum(level, scratch);
    sum.weight = team_sum(weight, scratch);
    return sum;
}

// The root in (0, 1) of c - near / x + far / (1 - x).
static Real fraction(Real c, Real near, Real far)
{
    const Real b = c + near + far, t = c - near + far, root = sqrt(fma(t, t, 4 * near * far));
    return b > 0 ? 2 * near / (b + root) : (b - root) / (2 * c);
}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void secular_roots(
    global Real *values, global Real *reals, global int *integers, const int size)
{
    local Real scratch[GROUP];
    const long pair = get_group_id(0) / size;
    const Merge m = merge_at(reals, integers, pair, size);
    const int i = get_group_id(0) % size, count = m.counts[0];
    if (i >= count)
        return;

    // Root i lies between poles i and i + 1, and the last within the sum of z^2 of its pole.
    const bool last = i == count - 1;
    Pack squares = 0;
    EACH_PACK(j, 0, last ? count : 0)
        squares += pack_at(m.z, j, count, 0) * pack_at(m.z, j, count, 0);
    const Real reach = 2 * team_sum(squares, scratch), span = last ? reach : GAP(m.poles[i + 1], m.poles[i]);
    int origin = i;
    Real low = 0, high = span, offset = span / 2;
    for (int step = 0; step < MAX_STEPS; step++) {
        const Real start = m.poles[origin];
        const Real below = origin == i ? 0 : -span, above = origin == i ? span : 0;
        const Model left = model(m, 0, i + 1, start, below, offset, scratch);
        const Model right = model(m, i + 1, count, start, above, offset, scratch);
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
    if (get_local_id(0))
        return;
    const Real pole = m.poles[origin];
    m.origins[i] = pole;
    m.offsets[i] = offset;
    values[pair * size + m.slots[i]] =
        {{ "sqrt(fma(pole, pole, offset))" if singular else "(pole + offset)" }} / m.scale[0];
}
