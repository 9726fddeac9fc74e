{# The second half of a step: see steps_column. Every group makes the reflector of the fresh column,
   while it multiplies that column by LINES of the earlier terms and of the later columns. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}
{% include "linalg/group_sums.cl" %}
#define TERMS {{ terms }}
#define HERMITIAN {{ hermitian }}
#define LINES {{ lines }}
#define EACH_LINE(l) _Pragma("unroll") for (int l = 0; l < LINES; l++)
#define LINE(k) ((k) < term ? panel + (k) * pitch : column + (long)((k) - term + 1) * length)

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void steps_products(
    global Number *source, global Number *own, global Number *other, global Number *scratch,
    global Number *taus, global Real *bands, const int columns, const int length, const long pitch,
    const int n, const int index, const int start, const int term, const int slot,
    const int count, const int groups)
{
    local Number sums[LINES + 1][GROUP + TEAMS], forms[LINES];
    // Every other step goes backwards, and so begins with what the last one left in the cache.
    const bool backwards = index & 1;
    const long matrix = get_group_id(0) / groups;
    const int id = get_local_id(0), turn = get_group_id(0) % groups, part = backwards ? groups - 1 - turn : turn;
    const int first = start + HERMITIAN;
    global Number *column = source + (matrix * columns + index) * length;
    own += matrix * TERMS * pitch;
    other += matrix * TERMS * pitch;
    global const Number *panel = HERMITIAN ? other : own;
    global Number *products = scratch + matrix * 3 * (TERMS + pitch), *fresh = products + TERMS + pitch;

    // Without any lines, the fresh column stands in.
    global const Number *lines[LINES];
    EACH_LINE(l)
        lines[l] = part * LINES + l < count ? LINE(part * LINES + l) : fresh;
    const int k = part * LINES + id, later = index + 1 + k - term;
    const bool has_line = id < LINES && k < count;
    const Number head = first < length ? fresh[first] : (Number)0, lead = has_line ? LINE(k)[first] : (Number)0;
    const Number facing = HERMITIAN && has_line && k >= term ? fresh[later] : (Number)0;
    const int lowest = (first + 1) & -32, rounds = (length - lowest + GROUP - 1) / GROUP;

    Real scale = BOOST, squares;
    for (;;) {
        Number dots[LINES];
        EACH_LINE(l)
            dots[l] = 0;
        squares = 0;
#pragma unroll 2
        for (int round = 0; round < rounds; round++) {
            const int row = lowest + id + (backwards ? rounds - 1 - round : round) * GROUP;
            const int i = min(max(row, first + 1), length - 1);
            const Number x = fresh[i] * (row > first && row < length ? scale : 0);
            squares += squared_modulus(x);
            EACH_LINE(l)
                dots[l] = times_plus(conjugate(lines[l][i]), x, dots[l]);
        }
        EACH_LINE(l)
            sums[l][id] = dots[l];
        sums[LINES][id] = number(squares, 0);
        add_up(sums, LINES + 1);
        squares = real_part(total(sums, LINES));
        if (scale != BOOST || !(squares + squared_modulus(head * BOOST) < 1))
            break;
        scale = MAGNIFIER;
    }
    const bool needed = squares != 0 || imag_part(head) != 0;
    const Reflector h = reflector_from(head * scale, squares);
    const Number factor = needed ? h.factor : (Number)0;
#define V(i, entry) ((i) == first ? number(1, 0) : times((entry) * scale, factor))

    if (id < LINES) {
        const Number product = times_plus(total(sums, id), factor, conjugate(lead));
        if (has_line)
            products[k < term ? k : TERMS + later] = product;
        forms[id] = has_line && k >= term ? times(conjugate(product), V(later, facing)) : (Number)0;
    }
    for (int i = first + part * GROUP + id; i < length; i += groups * GROUP) {
        column[i] = own[term * pitch + i] = V(i, fresh[i]);
{% if hermitian %}
        other[(term + 1) * pitch + i] = V(i, fresh[i]);
{% endif %}
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id)
        return;
{% if hermitian %}
    Number form = 0;
    EACH_LINE(l)
        form += forms[l];
    fresh[TERMS + pitch + part] = form;
    if (!part)
        bands[matrix * 2 * n + index] = real_part(fresh[index]);
{% endif %}
    if (!part) {
        taus[matrix * 2 * n + slot] = needed ? h.tau : (Number)0;
        bands[matrix * 2 * n + slot] = needed ? h.beta / scale : real_part(head);
    }
}
