{# Reduces the columns from `first` on to tridiagonal form in one launch, with the matrix in the
   registers of `parts` work-groups. Each holds every parts-th column. At each step they exchange
   the next column and the product A v, and every group makes the next reflector for itself. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}
{% include "linalg/mail.cl" %}
#define DEPTH {{ depth }}
#define LINES {{ lines }}
#define ROW(r) (id + (r) * GROUP)
#define LINE(l) (part + (l) * parts)
#define ALL_ROWS(r) _Pragma("unroll") for (int r = 0; r < DEPTH; r++)
#define ALL_LINES(l) _Pragma("unroll") for (int l = 0; l < LINES; l++)
#define EACH_ROW(r) ALL_ROWS(r) if ((r + 1) * GROUP > j && r * GROUP < m)
#define IS_DUE(i) (j <= (i) && (i) < m)

// The vector that was posted for step j, with zeros before row j.
static __attribute__((always_inline)) void receive(global Box *boxes, int j, int m, Number *vector)
{
    const int id = get_local_id(0);
    Contents letters[DEPTH];
    ALL_ROWS(r)
        letters[r] = holding(0);
    AWAIT(true{% for r in range(depth) %} & (!IS_DUE(ROW({{ r }})) || peek(boxes + ROW({{ r }}), j + 1, letters + {{ r }})){% endfor %});
    ALL_ROWS(r)
        vector[r] = letters[r].number;
}

// An element less v w^H + w v^H.
static Number updated(Number a, Number v_row, Number w_row, Number v_column, Number w_column)
{
    return times_plus(-conjugate(w_column), v_row, times_plus(-conjugate(v_column), w_row, a));
}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void tridiagonal_held(
    global Number *a, global Number *taus, global Real *bands, global Box *mail,
    const int n, const int first, const int parts)
{
    local Number all_v[DEPTH * GROUP], all_p[DEPTH * GROUP], sums[WARPS][WARP], shared[WARPS][WARP], head;
    const long matrix = get_group_id(0) / parts;
    const int id = get_local_id(0), part = get_group_id(0) % parts, warp = id / WARP, m = n - first;
    const int last = m - 1 - (m - 1 - part) % parts;
    a += matrix * n * n + first * (n + 1L);
    taus += matrix * 2 * n + n + first;
    bands += matrix * 2 * n + first;
    mail += matrix * 4 * m;

    // The matrix still lacks the update by v and w, and x is the newest reflector.
    Number held[LINES][DEPTH], v[DEPTH], w[DEPTH], x[DEPTH], tau = 0, alpha = 0;
    ALL_ROWS(r) {
        all_v[ROW(r)] = all_p[ROW(r)] = v[r] = w[r] = x[r] = 0;
        ALL_LINES(l)
            held[l][r] = LINE(l) < m && ROW(r) < m ? a[(long)LINE(l) * n + ROW(r)] : (Number)0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
    for (int j = 0; j < m; j++) {
        global Box *products = mail + j % 2 * 2 * m, *column = products + m;
        Number dots[WARP / 2] = {0};
        ALL_LINES(l)
            if (IS_DUE(LINE(l))) {
                const Number line_v = all_v[LINE(l)], line_w = times_plus(alpha, line_v, all_p[LINE(l)]);
                ALL_ROWS(r) {
                    held[l][r] = updated(held[l][r], v[r], w[r], line_v, line_w);
                    dots[l] = times_plus(conjugate(held[l][r]), x[r], dots[l]);
                }
                if (LINE(l) == j)
                    ALL_ROWS(r)
                        if (IS_DUE(ROW(r)))
                            post(column + ROW(r), j + 1, holding(held[l][r]));
            }
        // Each round halves the lines that a lane sums, until lanes 2 l and 2 l + 1 have line l.
{% for count in (8, 4, 2, 1) %}
#pragma unroll
        for (int l = 0; l < {{ count }}; l++) {
            const bool upper = id & {{ 2 * count }};
            const Number kept = upper ? dots[l + {{ count }}] : dots[l], given = upper ? dots[l] : dots[l + {{ count }}];
            dots[l] = kept + partners(given, {{ 2 * count }});
        }
{% endfor %}
        sums[warp][id % WARP] = dots[0] + partners(dots[0], 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < LINES && IS_DUE(LINE(id)))
            post(products + LINE(id), j + 1, holding(total(sums, 2 * id)));
        // A group that will post no more must not listen either, since none would wait for it.
        if (last <= j && last < m - 1)
            return;

        ALL_ROWS(r)
            v[r] = x[r];
        receive(column, j, m, x);
        receive(products, j, m, w);
        Number overlap = 0;
        EACH_ROW(r) {
            all_v[ROW(r)] = v[r];
            all_p[ROW(r)] = w[r] = times(tau, w[r]);
            overlap = times_plus(conjugate(w[r]), v[r], overlap);
        }
        shared[warp][0] = warp_sum(overlap);
        barrier(CLK_LOCAL_MEM_FENCE);
        alpha = times(tau, total(shared, 0)) * (Real)-0.5;
        const Number own_v = all_v[j], own_w = times_plus(alpha, own_v, all_p[j]);

        Real squares = 0, lifted = 0;
        EACH_ROW(r) {
            w[r] = times_plus(alpha, v[r], w[r]);
            x[r] = updated(x[r], v[r], w[r], own_v, own_w);
            if (ROW(r) == j && last == m - 1)
                bands[j] = real_part(x[r]);
            if (ROW(r) == j + 1)
                head = x[r];
            x[r] = ROW(r) > j + 1 ? x[r] : (Number)0;
            squares += squared_modulus(x[r]);
            lifted += squared_modulus(x[r] * MAGNIFIER);
        }
        shared[warp][1] = warp_sum(number(squares, 0));
        shared[warp][2] = warp_sum(number(lifted, 0));
        barrier(CLK_LOCAL_MEM_FENCE);
        squares = real_part(total(shared, 1));
        lifted = real_part(total(shared, 2));
        const Number below = j + 1 < m ? head : (Number)0;
        const bool tiny = squared_modulus(below) + squares < SAFE_SQUARE;
        const bool needed = lifted != 0 || imag_part(below) != 0;
        const Real scale = tiny ? MAGNIFIER : 1, undo = tiny ? 1 / MAGNIFIER : 1;
        const Reflector h = reflector_from(below * scale, tiny ? lifted : squares);
        tau = needed ? h.tau : (Number)0;
        EACH_ROW(r) {
            x[r] = ROW(r) == j + 1 ? number(1, 0) : needed ? times(x[r] * scale, h.factor) : (Number)0;
            if (last == m - 1 && IS_DUE(ROW(r)))
                a[(long)j * n + ROW(r)] = x[r];
        }
        if (last == m - 1 && id == 0) {
            bands[n + j] = needed ? h.beta * undo : real_part(below);
            taus[j] = tau;
        }
    }
}
