{# A work-item makes a few results that lie a work-group apart, so that reads and writes coalesce.
   The cache holds the tile's part of the signal, which each tap reads again. #}
{% set results = tile // group %}
{% if dtype.kind == "c" %}
{% include "number.cl" %}
#define READ(values, at) vload2(at, values)
#define ADD_TERM(sum, x, tap) sum = times_plus(x, tap, sum)
#define WRITE(value, at) vstore2(value, at, sums)
{% else %}
#define Number Sum
#define READ(values, at) (Sum)values[at]
#define ADD_TERM(sum, x, tap) sum = MULTIPLY_ADD(x, tap, sum)
#define WRITE(value, at) sums[at] = STORED(value)
{% endif %}
{% include "convolve/operands.cl" %}
    const long at = first_result + shift, own = at + get_local_id(0);
    const long low = max(begin, 1 - TILE - at), high = min(end, length - at);
    Number {% for r in range(results) %}total{{ r }} = 0{{ ";" if loop.last else ", " }}{% endfor %}

    for (long run = low; run < high; run = END_OF_RUN(run)) {
        const int steps = min(END_OF_RUN(run), high) - run;
        Number {% for r in range(results) %}sum{{ r }} = 0{{ ";" if loop.last else ", " }}{% endfor %}

        if (at + run >= 0 && at + run + steps + TILE <= length) {
            global const Stored *window = signal + PARTS * (own + run);
            for (int k = 0; k < steps; k++) {
                const Number tap = READ(taps, run + k);
{% for r in range(results) %}
                ADD_TERM(sum{{ r }}, READ(window, k + {{ r * group }}), tap);
{% endfor %}
            }
        } else {
            for (int k = 0; k < steps; k++) {
                const Number tap = READ(taps, run + k);
{% for r in range(results) %}
                if ((ulong)(own + run + k + {{ r * group }}) < length)
                    ADD_TERM(sum{{ r }}, READ(signal, own + run + k + {{ r * group }}), tap);
{% endfor %}
            }
        }
{% for r in range(results) %}
        total{{ r }} += sum{{ r }};
{% endfor %}
    }
    const long result = own - shift;
{% for r in range(results) %}
    if (result + {{ r * group }} < count) {
        if (first_tap)
            total{{ r }} += READ(sums, result + {{ r * group }});
        WRITE(total{{ r }}, result + {{ r * group }});
    }
{% endfor %}
}
