{# One step of the reduction to tridiagonal form in one launch, for columns that fit a group's
   registers. The matrix still lacks the last step's update, which follows from that step's
   reflector v and the product A v in `vectors`. Every group makes column `index` and its reflector
   for itself. Then it updates its share of the later columns, and multiplies them by the reflector. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}
#define DEPTH {{ depth }}
#define LINES 4
#define TEAMS 16
#define EACH_ROW(r) _Pragma("unroll") for (int r = 0; r < DEPTH; r++) if (index + 1 + r * GROUP < n)
#define EACH_LINE(l) _Pragma("unroll") for (int l = 0; l < LINES; l++)
#define ROW(r) (index + 1 + id + (r) * GROUP)
// Lifts the squares of tiny numbers into range.
#define LIFT (1 / (sqrt(REAL_SMALLEST) * REAL_EPSILON))
typedef local Number (*Sums)[GROUP + TEAMS];

// Once each item has put its terms into the first `lines` of `sums`, this readies `total`.
static __attribute__((always_inline)) void add_up(Sums sums, int lines)
{
    const int line = get_local_id(0) / TEAMS, team = get_local_id(0) % TEAMS;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (line < lines) {
        Number sum = 0;
#pragma unroll
        for (int k = 0; k < GROUP; k += TEAMS)
            sum += sums[line][team + k];
        sums[line][GROUP + team] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

static Number total(Sums sums, int line)
{
    Number sum = 0;
#pragma unroll
    for (int k = 0; k < TEAMS; k++)
        sum += sums[line][GROUP + k];
    return sum;
}

// An element less v w^H + w v^H. No row's value is negated: Intel's runtime would do that ahead of
// the loop, and then give all items the last one's result after a barrier.
static Number updated(Number a, Number v_row, Number w_row, Number v_column, Number w_column)
{
    return a - times_plus(conjugate(w_column), v_row, times(conjugate(v_column), w_row));
}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void tridiagonal_step(
    global Number *a, global Number *vectors, global Number *taus, global Real *bands,
    const int n, const int index, const int is_first, const int groups)
{
    local Number sums[LINES][GROUP + TEAMS];
    const long matrix = get_group_id(0) / groups;
    const int id = get_local_id(0), part = get_group_id(0) % groups, next = min(index + 1, n - 1);
    a += matrix * n * n;
    taus += matrix * 2 * n + n;
    bands += matrix * 2 * n;
    // Steps take turns with two pairs of vectors, zeros at first. Tau lies before the product.
    global const Number *last = vectors + (matrix * 2 + index % 2) * 2 * n;
    global Number *made = vectors + (matrix * 2 + 1 - index % 2) * 2 * n;
    global const Number *column = a + (long)index * n;
    const Number tau = last[n + index - 1];
#define V(i) last[i]
#define P(i) times(tau, last[n + (i)])
#define W(i) times_plus(alpha, V(i), P(i))

    Number v[DEPTH], w[DEPTH], x[DEPTH], overlap = 0;
    const Number own_v = V(index), own_p = P(index), next_v = V(next), next_p = P(next);
    const Number diagonal = column[index], below = column[next];
    EACH_ROW(r) {
        const bool inside = ROW(r) < n;
        v[r] = inside ? V(ROW(r)) : (Number)0;
        w[r] = inside ? P(ROW(r)) : (Number)0;
        x[r] = inside ? column[ROW(r)] : (Number)0;
    }
    EACH_ROW(r)
        overlap = times_plus(conjugate(w[r]), v[r], overlap);
    sums[0][id] = overlap;
    add_up(sums, 1);
    const Number alpha = times(tau, times_plus(conjugate(own_p), own_v, total(sums, 0))) / (Real)-2;
    const Number own_w = times_plus(alpha, own_v, own_p);

    Real squares = 0, lifted = 0;
    EACH_ROW(r) {
        w[r] = times_plus(alpha, v[r], w[r]);
        x[r] = r || id ? updated(x[r], v[r], w[r], own_v, own_w) : (Number)0;
        squares += squared_modulus(x[r]);
        lifted += squared_modulus(x[r] * LIFT);
    }
    sums[0][id] = number(squares, 0);
    sums[1][id] = number(lifted, 0);
    add_up(sums, 2);
    squares = real_part(total(sums, 0));
    lifted = real_part(total(sums, 1));
    const Number first = updated(below, next_v, times_plus(alpha, next_v, next_p), own_v, own_w);
    const bool is_tiny = squared_modulus(first) + squares < SAFE_SQUARE;
    const bool needed = lifted != 0 || imag_part(first) != 0;
    const Real scale = is_tiny ? LIFT : 1;
    const Reflector h = reflector_from(first * scale, is_tiny ? lifted : squares);
    EACH_ROW(r) {
        x[r] = !r && !id ? number(1, 0) : needed ? times(x[r] * scale, h.factor) : (Number)0;
        if (!part && ROW(r) < n) {
            made[ROW(r)] = x[r];
            // Only now, since every group of the last step read that column.
            if (!is_first)
                a[(index - 1L) * n + ROW(r)] = v[r];
        }
    }
    if (!part && !id) {
        bands[index] = real_part(updated(diagonal, own_v, own_w, own_v, own_w));
        bands[n + index] = needed ? h.beta / scale : real_part(first);
        made[n + index] = taus[index] = needed ? h.tau : (Number)0;
    }

    for (int start = index + 1 + part * LINES; start < n; start += groups * LINES) {
        global Number *lines = a + (long)start * n;
        Number held[LINES][DEPTH];
        EACH_LINE(l)
            EACH_ROW(r)
                held[l][r] = start + l < n && ROW(r) < n ? lines[l * n + ROW(r)] : (Number)0;
        Number line_v[LINES], line_w[LINES];
        EACH_LINE(l) {
            line_v[l] = V(min(start + l, n - 1));
            line_w[l] = W(min(start + l, n - 1));
        }
        EACH_LINE(l) {
            Number sum = 0;
            EACH_ROW(r) {
                const Number entry = updated(held[l][r], v[r], w[r], line_v[l], line_w[l]);
                if (start + l < n && ROW(r) < n)
                    lines[l * n + ROW(r)] = entry;
                sum = times_plus(conjugate(entry), x[r], sum);
            }
            sums[l][id] = sum;
        }
        add_up(sums, LINES);
        if (id < LINES && start + id < n)
            made[n + start + id] = total(sums, id);
    }
}
