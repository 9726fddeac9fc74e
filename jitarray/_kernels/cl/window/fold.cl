{# Results that take their taps one at a time.

   "sum": the first `singles` taps have a weight each. The rest come in pairs that share one, and
   are added, or subtracted if `sign` is -1. The total is divided by `divisor`.
   "min", "max": they keep NaN. If `weighted`, each tap's weight is added to it first. A step of
   bools that `settles` ends once no further tap can change it.
   "rank": the integer of a rank, found one bit at a time by counting the taps below a candidate. #}
{% extends "window/frame.cl" %}
{% block parameters %}
{% if weighted %}
    global const {{ scalar }} *restrict weights,
{% endif %}
{% if op == "sum" %}
    const int singles, const {{ scalar }} sign, const {{ scalar }} divisor,
{% elif op == "rank" %}
    const int rank, const int bits,
{% endif %}
{% endblock %}
{% block step %}
{% set unsigned = "u" + syntax.mask_type(working, width) %}
{% set counter = syntax.vector("long" if working.itemsize == 8 else "int", width) %}
{% macro tap(k, r, inside) -%}
{{ "READ(centre + (taps[%s] + %d * x_step))" % (k, r) if inside else "fetched(x, taps, &place, %s)" % k }}
{%- endmacro %}
{% macro raised(k, r, inside) -%}
{% if not weighted %}{{ tap(k, r, inside) }}
{%- elif working.kind == "f" %}{{ tap(k, r, inside) }} + weights[{{ k }}]
{%- else %}as_{{ value }}(({{ unsigned }})(as_{{ unsigned }}({{ tap(k, r, inside) }}) + as_{{ unsigned }}((Value)weights[{{ k }}])))
{%- endif %}
{%- endmacro %}
{% macro fold(all, inside) %}
{% for r in all %}
                Value result{{ r }} = {{ raised("0", r, inside) if op in ("min", "max") else "(%s)(1UL << %d)" % (scalar, 8 * working.itemsize - 1) if op == "rank" and working.kind == "i" else 0 }};
{% endfor %}
{% if op == "sum" %}
                for (int k = 0; k < singles; k++) {
{% for r in all %}
                    result{{ r }} += {{ tap("k", r, inside) }} * weights[k];
{% endfor %}
                }
                for (int k = singles; k < count; k += 2) {
{% for r in all %}
                    result{{ r }} += {{ "fma(%s, (Value)sign, %s)" | format(tap("k + 1", r, inside), tap("k", r, inside)) if working.kind == "f" else "(%s * sign + %s)" | format(tap("k + 1", r, inside), tap("k", r, inside)) }} * weights[k];
{% endfor %}
                }
                if (divisor != 1) {
{% for r in all %}
                    result{{ r }} /= divisor;
{% endfor %}
                }
{% elif op == "rank" %}
                for (int bit = bits - 1; bit >= 0; bit--) {
                    const Value flip = ({{ scalar }})(1UL << bit);
                    {{ counter }} {% for r in all %}below{{ r }} = 0{{ ";" if loop.last else ", " }}{% endfor %}

                    for (int k = 0; k < count; k++) {
{% for r in all %}
                        below{{ r }} {{ "-=" if width > 1 else "+=" }} convert_{{ counter }}({{ tap("k", r, inside) }} < (Value)(result{{ r }} ^ flip){{ "" if width > 1 else " ? 1 : 0" }});
{% endfor %}
                    }
{% for r in all %}
                    result{{ r }} ^= flip & {{ "as_%s(convert_%s(below%d <= rank))" % (value, syntax.mask_type(working, width), r) if width > 1 else "-(Value)(below%d <= rank)" % r }};
{% endfor %}
                }
{% else %}
                for (int k = 1; k < count; k++) {
{% for r in all %}
                    const Value next{{ r }} = {{ raised("k", r, inside) }};
{% if working.kind == "f" %}
                    result{{ r }} = (next{{ r }} {{ "<" if op == "min" else ">" }} result{{ r }}) | isnan(next{{ r }}) ? next{{ r }} : result{{ r }};
{% else %}
                    result{{ r }} = {{ op }}(result{{ r }}, next{{ r }});
{% endif %}
{% endfor %}
{% if settles %}
                    if (!(k & 15) && {{ "all" if width > 1 else "" }}(({% for r in all %}result{{ r }}{{ " " + ("|" if op == "min" else "&") + " " if not loop.last else "" }}{% endfor %}) == (Value){{ 0 if op == "min" else 1 }}))
                        break;
{% endif %}
                }
{% endif %}
{% endmacro %}
            if (inside) {
{{ fold(range(results), true) }}
{% for r in range(results) %}
                SAVE(result_of(result{{ r }}), target + {{ r }} * out_step);
{% endfor %}
            } else
#pragma unroll 1
            for (int r = 0; r < {{ results }} && place.at[{{ down }}] < extent{{ down }} && place.lanes > 0; r++) {
{{ fold([0], false) }}
                store(target + r * out_step, result0, place.lanes);
                place.at[{{ down }}] += !gap;
                place.at[{{ last }}] += gap;
                place.lanes = min((Index)WIDTH, extent{{ last }} - place.at[{{ last }}]);
            }
{% endblock %}
