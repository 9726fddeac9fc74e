{# What a work-group does to columns with one reflector. Any steps work, but contiguous columns
   are fastest. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}

{% if group == 1 %}
{% include "linalg/householder_lanes.cl" %}

// make_reflector, in vectors where the squares need no scaling.
static Number column_reflector(global Number *x, long step, int length, local Number *scratch)
{
    const int head = step == 1 ? 1 + (length - 1) % LANES : length;
    Real squares = 0;
    Lanes sums = 0;
    for (int i = 1; i < head; i++)
        squares += squared_modulus(x[i * step]);
    for (int i = head; i < length; i += LANES)
        sums = fma(load_lanes(x + i), load_lanes(x + i), sums);
    squares += sum_parts(sums);
    const Real total = squares + squared_modulus(x[0]);
    if (!(squares > SAFE_SQUARE && total < REAL_LARGEST))
        return make_reflector(x, step, length, scratch);
    const Reflector h = reflector_from(x[0], squares);
    x[0] = number(h.beta, 0);
    for (int i = 1; i < head; i++)
        x[i * step] = times(x[i * step], h.factor);
    for (int i = head; i < length; i += LANES)
        store_lanes(lanes_times_plus(load_lanes(x + i), h.factor, 0), x + i);
    return h.tau;
}

// x -= tau v (v^H x), with v[0] taken as 1. Four columns share each load of v.
static void reflect(
    global const Number *v, long v_step, Number tau, global Number *x, long down, long across,
    int rows, int columns, local Number *scratch)
{
    const int head = v_step == 1 && down == 1 ? 1 + (rows - 1) % LANES : rows;
    for (int first = 0; first < columns; first += 4) {
        // Past the end the last column repeats, which is harmless as loads precede stores.
    {% for c in range(4) %}
        global Number *x{{ c }} = x + min(first + {{ c }}, columns - 1) * across;
        Number w{{ c }} = x{{ c }}[0];
        Lanes re{{ c }} = 0, im{{ c }} = 0;
    {% endfor %}
        for (int i = 1; i < head; i++) {
    {% for c in range(4) %}
            w{{ c }} = times_plus(conjugate(v[i * v_step]), x{{ c }}[i * down], w{{ c }});
    {% endfor %}
        }
        for (int i = head; i < rows; i += LANES) {
            const Lanes part = load_lanes(v + i);
    {% for c in range(4) %}
            re{{ c }} = fma(part, load_lanes(x{{ c }} + i), re{{ c }});
        {% if dtype.kind == "c" %}
            im{{ c }} = fma(turned(part), load_lanes(x{{ c }} + i), im{{ c }});
        {% endif %}
    {% endfor %}
        }
    {% for c in range(4) %}
        w{{ c }} = -times(tau, w{{ c }} + number(sum_parts(re{{ c }}), sum_parts(im{{ c }})));
    {% endfor %}
        for (int i = 0; i < head; i++) {
            const Number part = i ? v[i * v_step] : number(1, 0);
    {% for c in range(4) %}
            const Number y{{ c }} = times_plus(part, w{{ c }}, x{{ c }}[i * down]);
    {% endfor %}
    {% for c in range(4) %}
            x{{ c }}[i * down] = y{{ c }};
    {% endfor %}
        }
        for (int i = head; i < rows; i += LANES) {
            const Lanes part = load_lanes(v + i);
    {% for c in range(4) %}
            const Lanes y{{ c }} = lanes_times_plus(part, w{{ c }}, load_lanes(x{{ c }} + i));
    {% endfor %}
    {% for c in range(4) %}
            store_lanes(y{{ c }}, x{{ c }} + i);
    {% endfor %}
        }
    }
}
{% else %}
#define column_reflector make_reflector

// x -= tau v (v^H x), with v[0] taken as 1. A team of items shares each column.
static void reflect(
    global const Number *v, long v_step, Number tau, global Number *x, long down, long across,
    int rows, int columns, local Number *scratch)
{
    int teams = min(8, GROUP);
    while (teams < min(columns, min(64, GROUP)))
        teams *= 2;
    const int id = get_local_id(0), team = id % teams, member = id / teams, size = GROUP / teams;
    for (int first = 0; first < columns; first += teams) {
        global Number *column = x + min(first + team, columns - 1) * across;
        const int stop = first + team < columns ? rows : 0;
        Number w = 0;
#pragma unroll 4
        for (int i = member; i < stop; i += size)
            w = times_plus(i ? conjugate(v[i * v_step]) : number(1, 0), column[i * down], w);
        scratch[id] = w;
        barrier(CLK_LOCAL_MEM_FENCE);
        w = 0;
        for (int other = team; other < GROUP; other += teams)
            w += scratch[other];
        w = -times(tau, w);
        int i = member;
        // Loading four before storing any hides the wait for memory.
        for (; i + 3 * size < stop; i += 4 * size) {
            Number y[4];
            for (int k = 0, row = i; k < 4; k++, row += size)
                y[k] = times_plus(row ? v[row * v_step] : number(1, 0), w, column[row * down]);
            for (int k = 0; k < 4; k++)
                column[(i + k * size) * down] = y[k];
        }
        for (; i < stop; i += size)
            column[i * down] = times_plus(i ? v[i * v_step] : number(1, 0), w, column[i * down]);
        SYNC();
    }
}
{% endif %}
