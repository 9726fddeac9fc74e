{# A CPU's steps from `first` to `stop` of the reduction to tridiagonal form. See streamed.py.

   `a` holds the columns from their diagonal blocks down. One pass over them subtracts the last
   step's u w^H + w u^H, and multiplies by this step's reflector v. Each group leaves its share of
   that product, of which the last launch left `shares`.

   Before step `eager`, only every DEPTH-th pass writes. The others keep their u and w for it. #}
{% include "linalg/streamed.cl" %}
// The side of a diagonal block: whole vectors, and whole sets of columns.
#define BLOCK (LANES < 4 ? 4 : LANES)
#define DEPTH {{ (lines - 4) // 2 }}
#define KEPT(k) (own + (6 + (k)) * pitch)
{% set columns = range(2 if dtype.kind == "c" else 4) %}

{# Down a set of columns. Their diagonal block has both triangles, so it counts only once. #}
{% macro walk(writes, kept) %}
long i = j / BLOCK * BLOCK;
{% for below in (false, true) %}
for (; i < {{ "end" if below else "(j / BLOCK + 1) * BLOCK" }}; i += LANES) {
    const Lanes ui = load_lanes(u + i), wi = load_lanes(w + i), vi = load_lanes(v + i);
    Lanes yi = load_lanes(y + i);
    {% for c in columns %}
    Lanes x{{ c }} = load_lanes(a{{ c }} + i);
        {% for k in range(kept) %}
    x{{ c }} = lanes_times_plus(load_lanes(KEPT({{ k }}) + i), along[{{ k }}][{{ c }}], x{{ c }});
        {% endfor %}
    {% endfor %}
    {% for c in columns %}
        {% if writes %}
    x{{ c }} = lanes_times_plus(ui, w{{ c }}, lanes_times_plus(wi, u{{ c }}, x{{ c }}));
    store_lanes(x{{ c }}, a{{ c }} + i);
        {% endif %}
    dot{{ c }} = dot_plus(x{{ c }}, vi, dot{{ c }});
        {% if below %}
    yi = lanes_times_plus(x{{ c }}, v{{ c }}, yi);
        {% endif %}
    {% endfor %}
    store_lanes(yi, y + i);
}
{% endfor %}
{% endmacro %}

kernel void tridiagonal_streamed(
    global Number *a, global Number *state, global Number *taus, global Real *bands,
    const int eager, const int n, const int end, const long pitch, const long state_size,
    const int first, const int stop, int shares, const int groups)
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
        const int kept = index < eager ? index % DEPTH * 2 : 0;
        const bool writes = index >= eager || next % DEPTH == 0;
        Number overlaps[2 * DEPTH], weights[2 * DEPTH];
        for (int k = 0; k < kept; k++) {
            Dot dot = {0, 0};
            EACH_LANES(i, top)
                dot = dot_plus(load_lanes(KEPT(k ^ 1) + i), load_lanes(u + i), dot);
            overlaps[k] = -dot_total(dot);
            weights[k] = -conjugate(KEPT(k ^ 1)[index]);
        }
        Dot overlap = {0, 0};
        EACH_LANES(i, top) {
            Lanes sum = gathered(state + (3 - now) * pitch + i, room, shares);
            for (int k = 0; k < kept; k++)
                sum = lanes_times_plus(load_lanes(KEPT(k) + i), overlaps[k], sum);
            const Lanes product = lanes_times_plus(sum, last_tau, 0);
            overlap = dot_plus(product, load_lanes(u + i), overlap);
            store_lanes(product, w + i);
        }
        const Number alpha = times(last_tau, dot_total(overlap)) / (Real)-2;
        const Number weight = -conjugate(w[index] + alpha);
        EACH_LANES(i, top) {
            const Lanes ui = load_lanes(u + i), wi = lanes_times_plus(ui, alpha, load_lanes(w + i));
            store_lanes(wi, w + i);
            Lanes column = load_lanes(a + index * pitch + i);
            for (int k = 0; k < kept; k++)
                column = lanes_times_plus(load_lanes(KEPT(k) + i), weights[k], column);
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
        for (int k = 0; k < kept; k++)
            KEPT(k)[index] = 0;
        if (!writes) {
            copy_line(u, KEPT(kept), top, end);
            copy_line(w, KEPT(kept + 1), top, end);
        }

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
            if (!writes) {
                {{ walk(false, 0) }}
            } else if (!kept) {
                {{ walk(true, 0) }}
            } else {
                Number along[2 * DEPTH][{{ columns | length }}];
                for (int t = 0; t < 2 * DEPTH - 2; t++)
                    for (int c = 0; c < {{ columns | length }}; c++)
                        along[t][c] = -conjugate(KEPT(t ^ 1)[j + c]);
                {{ walk(true, lines - 6) }}
            }
{% for c in columns %}
            y[j{{ c }}] += dot_total(dot{{ c }});
{% endfor %}
        }
    }
}
