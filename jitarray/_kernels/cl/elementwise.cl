{% from "tile.cl" import lines, open_kernel %}
{% set parameters = [] %}
{# A GPU writes a whole 32-byte sector much faster than parts of one. So where rows start
   unaligned, each row's share of a tile moves back by up to this many lanes, to a boundary. #}
{% set skew = 8 if spec.spread and not addresses else 0 %}
{% for dtype, _ in outputs %}
{% do parameters.append("global %s *out%d" % (syntax.scalar_type(dtype), loop.index0)) %}
{% endfor %}
{{ open_kernel("elementwise", body, spec, parameters + ["const long out_offset"]) -}}
    out0 = {{ syntax.advance(outputs[0][0], "out0", "out_offset") }};
{% if spec.staged %}

    // Neighbouring items fetch along the rows, where a transposed operand is contiguous.
    // The padding keeps a column of the tile out of a single memory bank.
    const idx left = across * g.tile_lanes - {{ skew }};
{% for k, operand, dtype in body.staged() %}
    local {{ syntax.scalar_type(dtype) }} staged{{ k }}[{{ (spec.side + skew) * (spec.side + 1) * syntax.parts(dtype) | length }}];
{% endfor %}
#pragma unroll{{ "" if spec.group_size >= 64 else " 1" }}
    for (int done = 0; done < {{ (spec.side + skew) * spec.side }}; done += {{ spec.group_size }}) {
        const int down = (done + id) & {{ spec.side - 1 }}, along = (done + id) / {{ spec.side }}u;
{{ lines(body.coordinates("row", "min(first_row + down, end_row - 1)"), 8) -}}
{% for k, operand, dtype in body.staged() %}
        const idx from{{ k }} = {{ body.base(operand) }} + clamp(left + along, (idx)0, end - 1) * g.lane0_stride{{ operand }};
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
{% if skew %}
        const idx back = ((idx)out_offset + {{ body.base(body.first_output) }}) & {{ skew - 1 }};
        const idx first = max(across * g.tile_lanes - back, (idx)0) + x;
        const idx end = across + 1 < g.tiles_across ? (across + 1) * g.tile_lanes - back : g.lanes;
{% endif %}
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
