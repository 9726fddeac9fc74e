{% from "tile.cl" import lines, open_kernel %}
{% set parameters = [] %}
{% for dtype, _ in outputs %}
{% do parameters.append("global %s *out%d" % (syntax.scalar_type(dtype), loop.index0)) %}
{% endfor %}
{{ open_kernel("elementwise", body, spec, parameters + ["const long out_offset"]) -}}
    out0 = {{ syntax.advance(outputs[0][0], "out0", "out_offset") }};
{% if spec.staged %}

    // Neighbouring items fetch along the rows, where a transposed operand is contiguous.
    // The padding keeps a column of the tile out of a single memory bank.
    const idx left = across * g.tile_lanes;
{% for k, operand, dtype in body.staged() %}
    local {{ syntax.scalar_type(dtype) }} staged{{ k }}[{{ spec.side * (spec.side + 1) * syntax.parts(dtype) | length }}];
{% endfor %}
#pragma unroll
    for (int done = 0; done < {{ spec.side ** 2 }}; done += {{ spec.group_size }}) {
        const int down = (done + id) & {{ spec.side - 1 }}, along = (done + id) / {{ spec.side }}u;
{{ lines(body.coordinates("row", "min(first_row + down, end_row - 1)"), 8) -}}
{% for k, operand, dtype in body.staged() %}
        const idx from{{ k }} = {{ body.base(operand) }} + min(left + along, end - 1) * g.lane0_stride{{ operand }};
        {{ syntax.copy_one(dtype, "staged%d" % k, "along * %d + down" % (spec.side + 1), "in%d" % k, "from%d" % k) }}
{% endfor %}
    }
    barrier(CLK_LOCAL_MEM_FENCE);
{% endif %}

    // These loops are short on a GPU, where unrolling one would cost a division for its count.
{% if spec.row_rank %}
#pragma unroll 1
    for (idx row = first_row + y; row < end_row; row += threads_down) {
{% else %}
    {
{% endif %}
{{ lines(body.coordinates("row", "row"), 8) }}
#pragma unroll 1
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
