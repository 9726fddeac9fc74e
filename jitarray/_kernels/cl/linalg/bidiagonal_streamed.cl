{# A CPU's steps from `first` to `stop` of the reduction to bidiagonal form. See streamed.py.

   One pass over the columns subtracts the last step's p y^H + x v^H, and multiplies each by this
   step's left reflector u. That gives the column's entry in the row r, of which the right reflector
   will be a multiple. So the same pass sums A r, while the column is in the cache. Each group
   leaves its share of that sum, of which the last launch left `shares`. #}
{% include "linalg/streamed.cl" %}
{% set columns = range(2 if dtype.kind == "c" else 4) %}
// A r is summed times this, so that it doesn't underflow where both are small.
#define LIFT {{ "0x1p80f" if syntax.scalar_type(dtype) == "float" else "0x1p900" }}

kernel void bidiagonal_streamed(
    global Number *a, global Number *state, global Number *rights, global Number *taus,
    global Real *bands, const int m, const int n, const int end, const long pitch,
    const long state_size, const int first, const int stop, int shares, const int groups)
{
    const long matrix = get_group_id(0) / groups, room = {{ lines }} * pitch;
    const int group = get_group_id(0) % groups;
    a += matrix * n * pitch;
    rights += matrix * n * n;
    state += matrix * state_size;
    taus += 2 * matrix * n;
    bands += 2 * matrix * n;
    global Number *own = state + group * room, *x = own + 4 * pitch, *zeros = own + 5 * pitch;
    global Number *v = own + 6 * pitch;

    for (int index = first; index < stop; index++, shares = groups) {
        const int now = index % 2, top = index / LANES * LANES, next = index + 1;
        global Number *p = own + (1 - now) * pitch, *u = own + now * pitch, *sums = u + 2 * pitch;
        // All groups write their columns' entries of y and r into the first one's lines.
        global Number *y = state + (8 - now) * pitch, *new_y = state + (7 + now) * pitch;
        global Number *r = y + 2 * pitch, *new_r = new_y + 2 * pitch, *column = a + index * pitch;
        copy_line(r, v, top, n);
        clear(v, top, index);
        const Number right_tau = column_reflector(v + index, 1, n - index, 0), beta = v[index];
        const bool is_needed = taxicab(right_tau) != 0;
        const Number factor = is_needed ? over(number(1, 0), (r[index] - beta) * LIFT) : right_tau;
        v[index] = number(1, 0);
        Dot overlap = {0, 0};
        for (int j = top; j < n; j += LANES)
            overlap = dot_plus(load_lanes(y + j), load_lanes(v + j), overlap);
        const Number along = -dot_total(overlap), weight = -conjugate(y[index]);
        EACH_LANES(i, top) {
            const Lanes sum = gathered(state + (3 - now) * pitch + i, room, shares);
            const Lanes pi = load_lanes(p + i), ai = load_lanes(column + i);
            const Lanes product = lanes_times_plus(pi, along, lanes_times_plus(sum, factor, ai));
            const Lanes xi = lanes_times_plus(product, right_tau, 0);
            store_lanes(xi, x + i);
            store_lanes(lanes_times_plus(pi, weight, ai - xi), u + i);
            store_lanes(0, sums + i);
        }
        const Number tau = column_reflector(u + index, 1, m - index, 0);
        if (group == 0) {
            taus[index] = tau;
            bands[index] = real_part(u[index]);
            if (index) {
                taus[n + index - 1] = right_tau;
                bands[n + index - 1] = real_part(beta);
                copy_line(p, column - pitch, top, end);
                for (int j = next; j < n; j++)
                    rights[(index - 1) * (long)n + j] = v[j];
            }
            if (next == n)
                copy_line(u, column, top, end);
        }
        u[index] = number(1, 0);
        clear(u, top, index);
        clear(x, top, index);
        clear(p, top, index);

        // A set of columns is summed during the next one's update. Every other step goes backwards,
        // and so starts with what the caches still hold.
        const int sets = (n - next + {{ columns | length - 1 }}) / {{ columns | length }};
        const int low = sets * group / groups, high = sets * (group + 1) / groups;
{% for c in columns %}
        global Number *done{{ c }} = zeros;
        Number r{{ c }} = 0;
{% endfor %}
        for (int k = low; k < high; k++) {
            const int j = next + (now ? low + high - 1 - k : k) * {{ columns | length }};
{% for c in columns %}
            const bool has{{ c }} = j + {{ c }} < n;
            global Number *a{{ c }} = has{{ c }} ? a + (j + {{ c }}) * pitch : zeros;
            const Number y{{ c }} = has{{ c }} ? -conjugate(y[j + {{ c }}]) : number(0, 0);
            const Number v{{ c }} = has{{ c }} ? -conjugate(v[j + {{ c }}]) : number(0, 0);
            Dot dot{{ c }} = {0, 0};
{% endfor %}
            EACH_LANES(i, top) {
                const Lanes pi = load_lanes(p + i), xi = load_lanes(x + i), ui = load_lanes(u + i);
                Lanes entry, sum = load_lanes(sums + i);
{% for c in columns %}
                sum = lanes_times_plus(load_lanes(done{{ c }} + i), r{{ c }}, sum);
                entry = lanes_times_plus(xi, v{{ c }}, load_lanes(a{{ c }} + i));
                entry = lanes_times_plus(pi, y{{ c }}, entry);
                store_lanes(entry, a{{ c }} + i);
                dot{{ c }} = dot_plus(entry, ui, dot{{ c }});
{% endfor %}
                store_lanes(sum, sums + i);
            }
{% for c in columns %}
            done{{ c }} = a{{ c }};
            r{{ c }} = 0;
            if (has{{ c }}) {
                const Number product = times(tau, dot_total(dot{{ c }}));
                const Number entry = conjugate(a{{ c }}[index]) - product;
                new_y[j + {{ c }}] = product;
                // A subnormal beta would have too few digits to scale the sum.
                new_r[j + {{ c }}] = larger_part(entry) < REAL_SMALLEST ? number(0, 0) : entry;
                if (j + {{ c }} > next)
                    r{{ c }} = new_r[j + {{ c }}] * LIFT;
            }
{% endfor %}
        }
        EACH_LANES(i, top) {
            Lanes sum = load_lanes(sums + i);
{% for c in columns %}
            sum = lanes_times_plus(load_lanes(done{{ c }} + i), r{{ c }}, sum);
{% endfor %}
            store_lanes(sum, sums + i);
        }
    }
}
