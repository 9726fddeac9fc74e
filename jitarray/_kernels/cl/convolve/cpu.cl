{# A tile is a few vectors of sums in registers, which take one tap at a time. A complex signal is
   read as a real one, and has one set of sums for each part of the taps. #}
{% include "convolve/operands.cl" %}
{% set parts = 2 if dtype.kind == "c" else 1 %}
{% set sum = syntax.scalar_type(dtype) if dtype.kind in "fc" else "ulong" if dtype.itemsize == 8 else "uint" %}
{% set vectors = tile * parts // width %}
    const long last_result = min(count, first_result + tiles_per_group * TILE);
    for (long start = first_result; start < last_result; start += TILE) {
        const long at = start + shift;
        // Some of the tile's results use the taps from `low` to `high`, and all use the inner ones.
        const long low = max(begin, 1 - TILE - at), high = max(low, min(end, length - at));
        const long inner_low = clamp(-at, low, high);
        const long inner_high = clamp(length - at - TILE + 1, inner_low, high);
        Sum totals[PARTS][PARTS * TILE];
{% for p in range(parts) %}
{% for v in range(vectors) %}
        vstore{{ width }}(({{ sum }}{{ width }})0, {{ v }}, totals[{{ p }}]);
{% endfor %}
{% endfor %}
        for (long run = inner_low; run < inner_high; run += RUN) {
{% for p in range(parts) %}
            {{ sum }}{{ width }} {% for v in range(vectors) %}sum{{ p }}_{{ v }} = 0{{ ";" if loop.last else ", " }}{% endfor %}

{% endfor %}
            const long stop = min(run + RUN, inner_high);
            for (long k = run; k < stop; k++) {
                global const Stored *window = signal + PARTS * (at + k);
{% for p in range(parts) %}
                const {{ sum }}{{ width }} tap{{ p }} = (Sum)taps[PARTS * k + {{ p }}];
{% endfor %}
{% for v in range(vectors) %}
                const {{ sum }}{{ width }} x{{ v }} = convert_{{ sum }}{{ width }}(vload{{ width }}({{ v }}, window));
{% for p in range(parts) %}
                sum{{ p }}_{{ v }} = MULTIPLY_ADD(x{{ v }}, tap{{ p }}, sum{{ p }}_{{ v }});
{% endfor %}
{% endfor %}
            }
{% for p in range(parts) %}
{% for v in range(vectors) %}
            vstore{{ width }}(vload{{ width }}({{ v }}, totals[{{ p }}]) + sum{{ p }}_{{ v }}, {{ v }}, totals[{{ p }}]);
{% endfor %}
{% endfor %}
        }
        // The taps on either side of the inner ones, for the results that have them.
        for (long k = low; k < high; k++) {
            if (k == inner_low && (k = inner_high) == high)
                break;
            const int from = PARTS * max(0L, -at - k), to = PARTS * min((long)TILE, length - at - k);
            for (int p = 0; p < PARTS; p++) {
                const Sum tap = taps[PARTS * k + p];
                for (int j = from; j < to; j++)
                    totals[p][j] = MULTIPLY_ADD((Sum)signal[PARTS * (at + k) + j], tap, totals[p][j]);
            }
        }
{% if parts == 2 %}
        for (int j = 0; j < 2 * TILE; j += 2) {
            totals[0][j] -= totals[1][j + 1];
            totals[0][j + 1] += totals[1][j];
        }
{% endif %}
        global Stored *target = sums + PARTS * start;
        if (first_tap || start + TILE > count) {
            for (int j = 0; j < PARTS * min((long)TILE, count - start); j++)
                target[j] = STORED(first_tap ? target[j] + totals[0][j] : totals[0][j]);
            continue;
        }
{% set stored = syntax.scalar_type(dtype) %}
{% for v in range(vectors) %}
{% set total = "vload%d(%d, totals[0])" % (width, v) %}
        vstore{{ width }}(convert_{{ "u" if dtype.kind == "i" }}{{ stored }}{{ width }}({{ "min(%s, 1u)" % total if dtype.kind == "b" else total }}), {{ v }}, target);
{% endfor %}
    }
}
