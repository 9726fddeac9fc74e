{% from "tile.cl" import lines, open_kernel %}
{% set parameters = [] %}
{% for dtype, _ in outputs %}
{% do parameters.append("global %s *out%d" % (syntax.scalar_type(dtype), loop.index0)) %}
{% endfor %}
{{ open_kernel("elementwise", body, spec, parameters + ["const long out_offset"]) -}}
    out0 = {{ syntax.advance(outputs[0][0], "out0", "out_offset") }};

    for (idx row = first_row + y; row < end_row; row += threads_down) {
{{ lines(body.coordinates("row", "row"), 8) }}
        for (idx i = first; i < end; i += stride) {
{{ lines(body.lanes(), 12) }}
{{ lines(body.values(), 12) }}
{% for dtype, value in outputs %}
{% if addresses %}
{{ lines(body.scatter(dtype, "out0", addresses, value, True), 12) -}}
{% else %}
{{ lines(body.store(body.first_output, dtype, "out%d" % loop.index0, value), 12) -}}
{% endif %}
{% endfor %}
        }
    }
}
