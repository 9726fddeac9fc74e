{# pass_gpu.cl for one shape of line, with the same bits. Its first stage reads the input and its
   last writes the output, which saves two trips through local memory. It has at least two stages. #}
{% from "fft/butterfly.cl" import transform %}
{% include "fft/lanes.cl" %}

{% include "fft/twiddle.cl" %}

{% include "fft/local_tile.cl" %}

#define GROUP {{ group }}
{# Opens the loop in which an item takes butterfly `m` of line `t`. Neighbouring items go along a
   line or across the lines, whichever is contiguous. #}
{% macro each_butterfly(radix, along) %}
{% set count = length // radix %}
#pragma unroll
        for (uint done = 0; done < {{ count * 2 ** shift }}; done += GROUP) {
            const uint b = done + get_local_id(0);
            const uint t = {{ "b / %d" % count if along else "b %% %d" % 2 ** shift }}, m = {{ "b %% %d" % count if along else "b >> %d" % shift }};
            if ({{ "b < %d" % (count * 2 ** shift) if count * 2 ** shift % group else "true" }}) {
{%- endmacro %}

{% include "fft/pass.cl" %}
{
    local Number tile[{{ capacity }}];
    const ulong first = (ulong)get_group_id(0) << {{ shift }};
    const uint used = min((ulong)lines - first, (ulong){{ 2 ** shift }});
    int span = {{ length }};
{% for butterfly in butterflies %}
{% set radix, stage = butterfly.radix, loop %}
    span /= {{ radix }};
    {
{{ each_butterfly(radix, (stage.first and rest * inner == 1) or (stage.last and inner == 1)) }}
                // Spare lines repeat the last one.
                const ulong line = first + min(t, used - 1);
                const uint p = m % span, step = span << {{ shift }};
                const uint at = ({{ "places[m]" if stage.last else "((m - p) * %d + p)" % radix }} << {{ shift }}) + t;
{% if stage.first %}
                global const Number *from =
                    input + offset + line / {{ rest * inner }} * pitch + line % {{ rest * inner }} + p * {{ rest * inner }}L;
{% endif %}
{% for j in range(radix) %}
{% if stage.first %}
                const Complex x{{ j }} = scaled(splat(from[{{ j * length // radix * rest * inner }}L]), 1, sign);
{% else %}
                const Complex x{{ j }} = fetch(tile, at + {{ j }} * step);
{% endif %}
{% endfor %}
{{ transform(butterfly, "p") }}
{% if stage.last %}
                global Number *to = output + (line / {{ inner }} * {{ length }} + m) * {{ inner }} + line % {{ inner }};
                const Twiddles rows = twiddles_of(twiddles, bits, {{ length }}, line / {{ inner }} % {{ rest }});
                if (t < used) {
{% for j in range(radix) %}
{% set k = j * length // radix %}
{% set value = "product(y%d, splat(twiddle(rows, m + %dL)))" % (j, k) if rest > 1 else "y%d" % j %}
                    store_all(to + {{ k * inner }}L, scaled({{ value }}, scale, scale * sign));
{% endfor %}
                }
{% else %}
{% for j in range(radix) %}
                put(tile, at + {{ j }} * step, y{{ j }});
{% endfor %}
{% endif %}
            }
        }
    }
{% if not stage.last %}
    roots += {{ radix - 1 }} * span;
    // The output may be the input.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
{% endif %}
{% endfor %}
}
