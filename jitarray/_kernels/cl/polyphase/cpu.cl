{# A work-item makes `span` neighbouring results. Each phase's taps are a row, and lanes run along
   it; or across results, where those have the same taps and neighbouring windows. #}
{% include "polyphase/operands.cl" %}
{% set real = syntax.scalar_type(dtype) %}
    typedef {{ real }}{{ width }} Lanes;
    const long first = part * span, last = min(count, first + span), place = first * down + shift;
    const long whole = down / up, rest = down % up, final = tap_count - {{ width }};
    long at = place / up - (tap_count - 1), phase = place % up;
    // The last vector of a row overlaps the one before it.
    const {{ syntax.mask_type(dtype, width) }} is_new = {{ syntax.lane_numbers(real, width) }} >= (Real)(-tap_count & {{ width - 1 }});
    for (long j = first; j < last;) {
        global const Real *window = signal + at, *own = taps + phase * tap_count;
        if (up * down == 1 && at >= 0 && j + {{ 8 * width }} <= last && at + tap_count + {{ 8 * width }} <= length) {
            Lanes {% for v in range(8) %}sum{{ v }} = 0{{ ";" if loop.last else ", " }}{% endfor %}

            for (long k = 0; k < tap_count; k++) {
{% for v in range(8) %}
                sum{{ v }} = fma(vload{{ width }}({{ v }}, window + k), (Lanes)own[k], sum{{ v }});
{% endfor %}
            }
{% for v in range(8) %}
            vstore{{ width }}(sum{{ v }}, {{ v }}, sums + j);
{% endfor %}
            j += {{ 8 * width }}, at += {{ 8 * width }};
            continue;
        }
        const long low = max(0L, -at), high = min(tap_count, length - at);
        if (high - low == tap_count && final >= 0) {
            Lanes sum = select((Lanes)0, vload{{ width }}(0, window + final) * vload{{ width }}(0, own + final), is_new);
            for (long k = 0; k < final; k += {{ width }})
                sum = fma(vload{{ width }}(0, window + k), vload{{ width }}(0, own + k), sum);
            const {{ real }}4 four = sum.lo + sum.hi;
            const {{ real }}2 two = four.lo + four.hi;
            sums[j] = two.x + two.y;
        } else {
            Lanes sum = 0;
            long k = low;
            for (; k + {{ width }} <= high; k += {{ width }})
                sum = fma(vload{{ width }}(0, window + k), vload{{ width }}(0, own + k), sum);
            const {{ real }}4 four = sum.lo + sum.hi;
            sums[j] = four.x + four.y + four.z + four.w + ragged_sum(signal, length, at + k, own + k, tap_count - k, 1);
        }
        j++, phase += rest;
        at += whole + (phase >= up);
        phase -= phase >= up ? up : 0;
    }
}
