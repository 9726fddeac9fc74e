{# A CPU's steps from `first` to `stop` of the reduction to tridiagonal form. See streamed.py.

   `a` holds the columns from their diagonal blocks down. One pass over them subtracts the last
   step's u w^H + w u^H, and multiplies by this step's reflector v. Each group leaves its share of
   that product, of which the last launch left `shares`. #}
{% include "linalg/streamed.cl" %}
// The side of a diagonal block: whole vectors, and whole sets of columns.
#define BLOCK (LANES < 4 ? 4 : LANES)
{% set columns = range(2 if dtype.kind == "c" else 4) %}

kernel void tridiagonal_streamed(
    global Number *a, global Number *state, global Number *taus, global Real *bands, const int n,
    const int end, const long pitch, const long state_size, const int first, const int stop,
    int shares, const int groups)
{
    const long matrix = get_group_id(0) / groups, room = {{ lines }} * pitch;
    const int group = get_group_id(0) % groups;
    a += matrix * n * pitch;
    state += matrix * state_size;
    taus += (2 * matrix + 1) * n;
    bands += 2 * matrix * n;
    global Number *own = state + group * room, *w = own + 4 * pitch, *zeros = own + 5 * pitch;

    for (int index = first; index < stop; index++, shares = groups) {
        const int now = index % 2, top = index / BLOCK * BLOCK, next = index + 1;
        global Number *u = own + (1 - now) * pitch, *v = own + now * pitch, *y = v + 2 * pitch;
        const Number last_tau = index ? taus[index - 1] : number(0, 0);
        Dot overlap = {0, 0};
        EACH_LANES(i, top) {
            const Lanes sum = gathered(state + (3 - now) * pitch + i, room, shares);
            const Lanes product = lanes_times_plus(sum, last_tau, 0);
            overlap = dot_plus(product, load_lanes(u + i), overlap);
            store_lanes(product, w + i);
        }
        const Number alpha = times(last_tau, dot_total(overlap)) / (Real)-2;
        const Number weight = -conjugate(w[index] + alpha);
        EACH_LANES(i, top) {
            const Lanes ui = load_lanes(u + i), wi = lanes_times_plus(ui, alpha, load_lanes(w + i));
            store_lanes(wi, w + i);
            const Lanes column = load_lanes(a + index * pitch + i);
            store_lanes(lanes_times_plus(ui, weight, column - wi), v + i);
            store_lanes(0, y + i);
        }
        if (group == 0) {
            bands[index] = real_part(v[index]);
            if (index)
                copy_line(u, a + (index - 1) * pitch, top, end);
        }
        if (next == n)
            return;
        const Number tau = column_reflector(v + next, 1, n - next, 0);
        if (group == 0) {
            taus[index] = tau;
            bands[n + index] = real_part(v[next]);
        }
        v[next] = number(1, 0);
        u[index] = 0;
        clear(v, top, next);
        clear(w, top, next);

        // Every other step goes backwards, and so starts with what the caches still hold.
        const int low = next / {{ columns | length }}, high = (n - 1) / {{ columns | length }};
        for (int k = low; k <= high; k++) {
            const int set = now ? low + high - k : k, j = set * {{ columns | length }};
            if (set % groups != group)
                continue;
{% for c in columns %}
            const int j{{ c }} = j + {{ c }};
            global Number *a{{ c }} = index < j{{ c }} && j{{ c }} < n ? a + j{{ c }} * pitch : zeros;
            const Number u{{ c }} = -conjugate(u[j{{ c }}]), w{{ c }} = -conjugate(w[j{{ c }}]);
            const Number v{{ c }} = v[j{{ c }}];
            Dot dot{{ c }} = {0, 0};
{% endfor %}
            long i = j / BLOCK * BLOCK;
{% for below in (false, true) %}
            for (; i < {{ "end" if below else "(j / BLOCK + 1) * BLOCK" }}; i += LANES) {
                const Lanes ui = load_lanes(u + i), wi = load_lanes(w + i), vi = load_lanes(v + i);
                Lanes x, yi = load_lanes(y + i);
    {% for c in columns %}
                x = lanes_times_plus(wi, u{{ c }}, load_lanes(a{{ c }} + i));
                x = lanes_times_plus(ui, w{{ c }}, x);
                store_lanes(x, a{{ c }} + i);
                dot{{ c }} = dot_plus(x, vi, dot{{ c }});
        {% if below %}
                yi = lanes_times_plus(x, v{{ c }}, yi);
        {% endif %}
    {% endfor %}
                store_lanes(yi, y + i);
            }
{% endfor %}
{% for c in columns %}
            y[j{{ c }}] += dot_total(dot{{ c }});
{% endfor %}
        }
    }
}
