{# The integer of one rank among a few taps, which go through a fixed network of comparisons. The
   compiler drops those that don't lead to the result. #}
{% extends "window/frame.cl" %}
{% block step %}
            Value {% for k in range(length) %}v{{ k }}, {% endfor %}low;
            if (inside) {
{% for k in range(length) %}
                v{{ k }} = READ(centre + taps[{{ k }}]);
{% endfor %}
            } else {
                Value staged[{{ length }}];
#pragma unroll 1
                for (int k = 0; k < count; k++)
                    staged[k] = fetched(x, taps, &place, k);
{% for k in range(length) %}
                v{{ k }} = staged[{{ k }}];
{% endfor %}
            }
{% for a, b in comparisons %}
            low = min(v{{ a }}, v{{ b }}), v{{ b }} = max(v{{ a }}, v{{ b }}), v{{ a }} = low;
{% endfor %}
            if (inside)
                SAVE(result_of(v{{ rank }}), target);
            else
                store(target, v{{ rank }}, place.lanes);
{% endblock %}
