{# pass_gpu.cl for one shape, with modulate.cl or untangle.cl fused in, and with the same bits as
   those give. Several `passes` make a relay, whose results in between lie in `scratch`. #}
{% include "fft/lanes.cl" %}

{% include "fft/twiddle.cl" %}

{% include "fft/untangle_pair.cl" %}

{% set real, is_relay = syntax.scalar_type(dtype), passes | length > 1 %}
{% if is_relay %}
{% include "fft/relay.cl" %}

{% endif %}
#define GROUP {{ passes[0].group }}

{% for butterfly in butterflies %}
INLINE void butterfly{{ butterfly.radix }}(Complex *x, int step, global const Number *roots, int span)
{
{% for j in range(butterfly.radix) %}
    const Complex x{{ j }} = x[{{ j }} * step];
{% endfor %}
{% for statement in butterfly.statements %}
    {{ statement }}
{% endfor %}
{% for re, im in butterfly.outputs %}
    x[{{ loop.index0 }} * step] = make({{ re }}, {{ im }});
{% endfor %}
    if (span > 1) {
{% for k in range(1, butterfly.radix) %}
        x[{{ k }} * step] = product(x[{{ k }} * step], splat(roots[{{ k - 1 }} * span]));
{% endfor %}
    }
}

{% endfor %}
// Place k of what untangle.cl makes of a row on the way back.
INLINE Complex tangled(global const Number *row, global const Number *turns, uint k, uint middle, Real scale)
{
    const uint near = min(k, middle - k);
    Complex low = splat(row[near]), high = splat(row[middle - near]);
    const Complex ends = make(low.re * scale + high.re * scale, low.re * scale - high.re * scale);
    untangle_pair(&low, &high, splat(turns[max(near, 1u) - 1]), scale, -1);
    return k == 0 ? ends : k == near ? low : high;
}

{% for this in passes %}
{% set number = loop.index0 %}
{% include "fft/held_pass.cl" %}

{% endfor %}
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void fft_pass(
    global const Number *input, const long offset, const long pitch, global Number *output,
    const {{ real }} sign, const {{ real }} scale, const uint outer
{% for this in passes %}
{% set number = loop.index0 %}
    {% for name in this.tables %}, global const Number *restrict {{ name }}{{ number }}{% endfor +%}
{% endfor %}
    {{ ", global Number *scratch, global uint *tally" if is_relay }})
{
    local Number tile[{{ passes | map(attribute="capacity") | max }}];
{% if is_relay %}
    local uint dealt;
    const uint ticket = take_ticket(tally, &dealt);
    uint first = 0, groups;
{% endif %}
{% for this in passes %}
{% set number, row = loop.index0, this.length * this.rest * this.inner %}
{% set source = "input, offset, pitch" if loop.first else "scratch, outer * %dL, %dL" % ((number - 1) * row, row) %}
{% set target = "output" if loop.last else "scratch + outer * %dL" % (number * row) %}
{% set call %}pass{{ number }}(tile, {{ "ticket - first" if is_relay else "get_group_id(0)" }}, {{ source }}, {{ target }}, sign, scale, outer{% for name in this.tables %}, {{ name }}{{ number }}{% endfor %});{% endset %}
{% if is_relay %}
    groups = (outer * {{ this.places }} + {{ this.lines - 1 }}) / {{ this.lines }};
    if (ticket - first < groups) {
{% if not loop.first %}
        await_groups(tally, first);
{% endif %}
        {{ call }}
        {{ "sign_off" if loop.last else "hand_on" }}(tally);
    }
    first += groups;
{% else %}
    {{ call }}
{% endif %}
{% endfor %}
}
