{# A work-item makes a few results that lie `span` apart. That is a multiple of `up`, so they share
   their taps. Those of result j are column j % up, so that neighbours' reads coalesce. #}
{% include "polyphase/operands.cl" %}
    const long at = (part * down + shift) / up - (tap_count - 1), jump = span / up * down;
    taps += part % up;
    if (at >= 0 && at + {{ results - 1 }} * jump + tap_count <= length) {
        Real {% for r in range(results) %}sum{{ r }} = 0{{ ";" if loop.last else ", " }}{% endfor %}

        signal += at;
        for (int k = 0; k < tap_count; k++, taps += up) {
{% for r in range(results) %}
            sum{{ r }} = fma(signal[{{ r }} * jump + k], *taps, sum{{ r }});
{% endfor %}
        }
{% for r in range(results) %}
        if (part + {{ r }} * span < count)
            sums[part + {{ r }} * span] = sum{{ r }};
{% endfor %}
    } else {
        for (int r = 0; r < {{ results }} && part + r * span < count; r++)
            sums[part + r * span] = ragged_sum(signal, length, at + r * jump, taps, tap_count, up);
    }
}
