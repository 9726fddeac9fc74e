{# What the two reduction kernels share. #}
{% from "tile.cl" import lines, open_kernel %}

{% macro open_reduction(body, spec, stage, outputs, part) %}
{% set real = syntax.scalar_type(stage.dtype) if stage.dtype.kind in "fc" else "float" %}
{% set parameters = [] %}
{% for dtype, _ in outputs %}
{% do parameters.append("global %s *out%d" % (syntax.scalar_type(dtype), loop.index0)) %}
{% endfor %}
{{ open_kernel("reduce", body, spec, parameters + ["const %s count" % real, "const %s divisor" % real]) -}}
{% for dtype, _ in outputs %}
    out{{ loop.index0 }} = {{ syntax.advance(dtype, "out%d" % loop.index0, "(long)(%s) * g.results" % part) }};
{% endfor %}
{% if spec.gpu %}
    local State scratch[{{ spec.group_size }}];
{% endif %}
{% endmacro %}

{# Merges `batch` whole vectors into `total`. With no tail to test for, their loads can all be in
   flight together. `advance` moves on to the next, and `placing` says where it lies. #}
{% macro merge_batch(body, batch, element, advance, placing) %}
                State next[{{ batch }}];
#pragma unroll
                for (int k = 0; k < {{ batch }}; k++, {{ advance }}) {
{{ lines(placing, 20) -}}
{{ lines(body.lanes(full=true), 20) -}}
{{ lines(body.values(), 20) }}
                    next[k] = {{ element }};
                }
#pragma unroll
                for (int k = 0; k < {{ batch }}; k++)
                    total = merge(total, next[k]);
{%- endmacro %}

{# Merges the `total` of `count` work-items, `apart` from each other, into the first one's. #}
{% macro merge_items(position, count, apart) %}
        scratch[id] = total;
        for (int gap = {{ count }} / 2; gap > 0; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if ({{ position }} < gap) {
                total = merge(total, scratch[id + gap * {{ apart }}]);
                scratch[id] = total;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
{% endmacro %}
