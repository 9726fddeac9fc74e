{# Statements that take x0, x1, ... to y0, y1, ..., and turn those by the roots for place `p`. #}
{% macro transform(butterfly, p) %}
{% for statement in butterfly.statements %}
                {{ statement }}
{% endfor %}
{% for re, im in butterfly.outputs %}
                Complex y{{ loop.index0 }} = make({{ re }}, {{ im }});
{% endfor %}
                if (span > 1) {
                    global const Number *root = roots + {{ p }};
{% for k in range(1, butterfly.radix) %}
                    y{{ k }} = product(y{{ k }}, splat(root[{{ k - 1 }} * span]));
{% endfor %}
                }
{%- endmacro %}
