{# qr_factor for a panel of up to WARP columns, by several work-groups. A warp holds WARP rows, and
   each lane a column of them. One exchange gives a step its norm and all of its products. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}
{% include "linalg/mail.cl" %}
#define EACH_ROW(r) _Pragma("unroll") for (int r = 0; r < WARP; r++)
#define AT_ONCE 4
#define WARP_SYNC() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")

// This warp's share of the sum of all groups' numbers for this lane.
static Number collected(global Box *boxes, int parts, uint stamp)
{
    Number sum = 0;
    for (int start = get_local_id(0) / WARP; start < parts; start += AT_ONCE * WARPS) {
        Contents letters[AT_ONCE];
#define PEEK(k) peek(boxes + min(start + k * WARPS, parts - 1) * WARP, stamp, letters + k)
        AWAIT(PEEK(0) & PEEK(1) & PEEK(2) & PEEK(3));
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++)
            sum += start + k * WARPS < parts ? letters[k].number : (Number)0;
    }
    return sum;
}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void qr_panel_shared(
    global Number *a, const long offset, const long next, const long down, const long across,
    global Number *taus, const long t_offset, const long t_next, const long t_step,
    const int rows, const int columns, global Box *mail, const int parts)
{
    local Number shown[WARPS][WARP] __attribute__((aligned(16))), own[WARPS][WARP], all[WARPS][WARP];
    local Number square[WARP][WARP], heads[WARP];
    const long matrix = get_group_id(0) / parts;
    const int part = get_group_id(0) % parts, warp = get_local_id(0) / WARP, lane = get_local_id(0) % WARP;
    const int top = part * GROUP + warp * WARP;
    a += offset + matrix * next + top * down;
    taus += t_offset + matrix * t_next;
    // After the groups' sums comes the step's own row. A step has two stamps, which rise
    // from one panel to the next.
    mail += matrix * 4 * (parts + 1) * WARP + lane;

    Number x[WARP];
    EACH_ROW(r)
        x[r] = top + r < rows && lane < columns ? a[r * down + lane * across] : (Number)0;

    Real scale = BOOST;
#pragma unroll 1
    for (int j = 0; j < columns; ) {
        const uint stamp = 2 * (j - rows) + (scale != BOOST);
        global Box *boxes = mail + stamp % 4 * (parts + 1) * WARP;
        if (lane == j)
            EACH_ROW(r)
                shown[warp][r] = x[r];
        WARP_SYNC();
        const Number below = top + lane > j ? shown[warp][lane] * scale : (Number)0;
        shown[warp][lane] = below;
        WARP_SYNC();
        Number sums[4] = {0};
        EACH_ROW(r)
            sums[r % 4] = times_plus(conjugate(shown[warp][r]), x[r], sums[r % 4]);
        Number sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        sum = lane == j ? sum * scale : sum;
        // A tiny column is magnified in a second round. Its squares need both factors magnified first.
        if (scale != BOOST) {
            const Number squares = warp_sum(number(squared_modulus(below), 0));
            sum = lane == j ? squares : sum;
        }
        own[warp][lane] = sum;
        if (top == 0) {
            EACH_ROW(r)
                square[r][lane] = x[r];
            post(boxes + parts * WARP, stamp, holding(square[j][lane]));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (warp == 0)
            post(boxes + part * WARP, stamp, holding(total(own, lane)));
        if (warp == WARPS - 1) {
            Contents letter;
            AWAIT(peek(boxes + parts * WARP, stamp, &letter));
            heads[lane] = letter.number;
        }
        all[warp][lane] = collected(boxes, parts, stamp);
        barrier(CLK_LOCAL_MEM_FENCE);
        const Number first = heads[j], head = heads[lane], product = total(all, lane);
        const Real squares = real_part(total(all, j));
        if (scale == BOOST && squares + squared_modulus(first * BOOST) < 1) {
            scale = MAGNIFIER;
            continue;
        }
        const bool needed = squares != 0 || imag_part(first) != 0;
        const Reflector h = reflector_from(first * scale, squares);
        const Number tau = needed ? h.tau : (Number)0, factor = needed ? h.factor : (Number)0;
        const Number weight = -times(conjugate(tau), times_plus(conjugate(factor), product, head));
        const Number change = lane > j ? times(weight, factor) : (Number)0;
        EACH_ROW(r)
            x[r] = times_plus(change, shown[warp][r], x[r]);
        // The step's row and column are finished, and the registers' copies no longer matter.
        if (top + lane > j && top + lane < rows)
            a[lane * down + j * across] = times(below, factor);
        if (top == 0 && lane >= j && lane < columns) {
            const Real undo = scale == BOOST ? 1 / BOOST : 1 / MAGNIFIER;
            a[j * down + lane * across] = lane == j && needed ? number(h.beta * undo, 0) : head + weight;
        }
        if (top == 0 && lane == j)
            taus[j * t_step] = tau;
        WARP_SYNC();
        scale = BOOST;
        j++;
    }
}
