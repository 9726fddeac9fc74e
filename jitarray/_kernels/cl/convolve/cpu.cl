{# A tile is a few vectors of sums in registers, which take one tap at a time. A complex signal is
   read as a real one, and has one set of sums for each part of the taps. #}
{% include "convolve/operands.cl" %}
{% set parts = 2 if dtype.kind == "c" else 1 %}
{% set stored = ("u" if dtype.kind == "i" else "") + syntax.scalar_type(dtype) %}
{% set vector = syntax.vector(stored if dtype.kind in "fc" or dtype.itemsize == 8 else "uint", width) %}
{% set vectors = tile * parts // width %}
{% set all = range(parts * vectors) %}
{# Taps that only some of the tile's results have. #}
{% macro ragged(start, stop) %}
            if ({{ start }} < {{ stop }}) {
{% for s in all %}
                vstore{{ width }}(sum{{ s }}, {{ s }}, lanes);
{% endfor %}
                for (long k = {{ start }}; k < {{ stop }}; k++) {
                    const int first = PARTS * max(0L, -at - k), last = PARTS * min((long)TILE, length - at - k);
                    for (int p = 0; p < PARTS; p++) {
                        const Sum tap = taps[PARTS * k + p];
                        Sum *own = lanes + p * PARTS * TILE;
                        for (int j = first; j < last; j++)
                            own[j] = MULTIPLY_ADD((Sum)signal[PARTS * (at + k) + j], tap, own[j]);
                    }
                }
{% for s in all %}
                sum{{ s }} = vload{{ width }}({{ s }}, lanes);
{% endfor %}
            }
{% endmacro %}
    Sum lanes[PARTS * PARTS * TILE];
    const long last_result = min(count, first_result + tiles_per_group * TILE);
    for (long start = first_result; start < last_result; start += TILE) {
        const long at = start + shift;
        const long low = max(begin, 1 - TILE - at), high = min(end, length - at);
        {{ vector }} {% for s in all %}total{{ s }} = 0{{ ";" if loop.last else ", " }}{% endfor %}

        for (long from = low, to; from < high; from = to) {
            to = min(END_OF_RUN(from), high);
            const long inner_from = clamp(-at, from, to);
            const long inner_to = clamp(length - at - TILE + 1, inner_from, to);
            {{ vector }} {% for s in all %}sum{{ s }} = 0{{ ";" if loop.last else ", " }}{% endfor %}

{{ ragged("from", "inner_from") }}
            for (long k = inner_from; k < inner_to; k++) {
                global const Stored *window = signal + PARTS * (at + k);
{% for p in range(parts) %}
                const {{ vector }} tap{{ p }} = (Sum)taps[PARTS * k + {{ p }}];
{% endfor %}
{% for v in range(vectors) %}
                const {{ vector }} x{{ v }} = convert_{{ vector }}(vload{{ width }}({{ v }}, window));
{% for p in range(parts) %}
                sum{{ p * vectors + v }} = MULTIPLY_ADD(x{{ v }}, tap{{ p }}, sum{{ p * vectors + v }});
{% endfor %}
{% endfor %}
            }
{{ ragged("inner_to", "to") }}
{% for s in all %}
            total{{ s }} += sum{{ s }};
{% endfor %}
        }
{% for v in range(vectors) if parts == 2 %}
        total{{ v }}.even -= total{{ vectors + v }}.odd;
        total{{ v }}.odd += total{{ vectors + v }}.even;
{% endfor %}
        global Stored *target = sums + PARTS * start;
        if (first_tap || start + TILE > count) {
{% for v in range(vectors) %}
            vstore{{ width }}(total{{ v }}, {{ v }}, lanes);
{% endfor %}
            for (int j = 0; j < PARTS * min((long)TILE, count - start); j++)
                target[j] = STORED(first_tap ? target[j] + lanes[j] : lanes[j]);
        } else {
{% for v in range(vectors) %}
            vstore{{ width }}(convert_{{ stored }}{{ width }}({{ "min(total%d, 1u)" % v if dtype.kind == "b" else "total%d" % v }}), {{ v }}, target);
{% endfor %}
        }
    }
}
