{# Lanes run along kept axes, so each lane gives one result. A work-item holds several vectors of
   them, which lets a CPU read a whole stretch of each step in order. #}
{% from "tile.cl" import lines %}
{% from "reduce.cl" import open_reduction, merge_items %}
{% include "state.cl" %}


{{ open_reduction(body, spec, stage, outputs, "deep") }}
    for (idx row = first_row; row < end_row; row++) {
{{ lines(body.coordinates("row", "row"), 8) }}
        State totals[{{ vectors }}];
{% set each_vector = "for (idx i = first, k = 0; k < %d && i < end; i += stride, k++)" % vectors %}
        totals[0] = identity();
        {{ each_vector }}
            totals[k] = identity();
        for (idx step = first_step + y; step < end_step; step += threads_down) {
{{ lines(body.coordinates("step", "step"), 12) }}
            {{ each_vector }} {
{{ lines(body.lanes(), 16) }}
{{ lines(body.values(), 16) }}
                totals[k] = merge(totals[k], {{ element }});
            }
        }
{% if spec.gpu %}
        State total = totals[0];
{{ merge_items("y", "threads_down", "threads_across") }}
        const idx i = first;
        if (y == 0 && i < end) {
{% else %}
        {{ each_vector }} {
            const State total = totals[k];
{% endif %}
{{ lines(body.lanes(), 12) -}}
{% for dtype, value in outputs %}
            const {{ syntax.value_type(dtype, width) }} result{{ loop.index0 }} = {{ value }};
{{ lines(body.store(body.first_output, dtype, "out%d" % loop.index0, "result%d" % loop.index0), 12) -}}
{% endfor %}
        }
    }
}
