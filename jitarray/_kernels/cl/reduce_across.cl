{# Lanes run along kept axes, so each lane gives one result. A CPU's work-item holds several
   vectors of them, which lets it read a whole stretch of each step in order. #}
{% from "tile.cl" import lines %}
{% from "reduce.cl" import open_reduction, merge_batch, merge_items %}
{% include "state.cl" %}


{{ open_reduction(body, spec, stage, outputs, "deep") }}
{% if spec.gpu %}
#pragma unroll 1
{% endif %}
    for (idx row = first_row; row < end_row; row++) {
{{ lines(body.coordinates("row", "row"), 8) }}
{% if spec.gpu %}
        const idx i = first;
        State total = identity();
        if (i < end) {
            idx step = first_step + y;
{% if batch > 1 %}
#pragma unroll 1
            while (i + {{ width - 1 }} * {{ body.apart }} < end && step + {{ batch - 1 }} * threads_down < end_step) {
{{ merge_batch(body, batch, element, "step += threads_down", body.coordinates("step", "step")) }}
            }
{% endif %}
#pragma unroll 1
            for (; step < end_step; step += threads_down) {
{{ lines(body.coordinates("step", "step"), 16) }}
{{ lines(body.lanes(), 16) }}
{{ lines(body.values(), 16) }}
                total = merge(total, {{ element }});
            }
        }
{{ merge_items("y", "threads_down", "threads_across") }}
        if (y == 0 && i < end) {
{% else %}
        State totals[{{ vectors }}];
{% set each_vector = "for (idx i = first, k = 0; k < %d && i < end; i += stride, k++)" % vectors %}
        totals[0] = identity();
        {{ each_vector }}
            totals[k] = identity();
        // A total stays in registers for this many steps. Memory is also faster when it reads
        // several pages at once.
        const bool is_long = g.lanes >= g.tile_lanes;
        const idx at_once = 8;
        for (idx near = first_step; near < end_step; near += at_once)
            {{ each_vector }} {
                State total = totals[k];
{{ lines(body.lanes(), 16) }}
                for (idx step = near; step < min(near + at_once, end_step); step++) {
{{ lines(body.coordinates("step", "step"), 20) }}
{{ lines(body.values(), 20) }}
                    total = merge(total, {{ element }});
                }
                totals[k] = total;
            }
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
