{# Lanes run along the reduced axes, and each row gives one result. #}
{% from "tile.cl" import lines %}
{% from "reduce.cl" import open_reduction, merge_batch, merge_items %}
{% include "state.cl" %}
{% set rolled = "#pragma unroll 1" if spec.gpu else "" %}
{# Where merging is costly, a CPU's short rows would spend most of their time on their lanes. #}
{% set in_bands = not spec.gpu and spec.row_rank and rule.fields | length > 1 %}


{% if in_bands %}
// What merging each row's own lanes would give, for as many rows as lanes. Lane k is row k's.
static State merge_rows(State *rows)
{
#pragma unroll 1
    for (int gap = {{ width // 2 }}; gap; gap /= 2)
#pragma unroll 1
        for (int k = 0; k < gap; k++) {
            State a, b;
{% for field in rule.fields %}
{% for part in syntax.parts(field.dtype) %}
{% set name = field.name ~ part %}
            a.{{ name }}.even = rows[k].{{ name }}.lo, a.{{ name }}.odd = rows[k + gap].{{ name }}.lo;
            b.{{ name }}.even = rows[k].{{ name }}.hi, b.{{ name }}.odd = rows[k + gap].{{ name }}.hi;
{% endfor %}
{% endfor %}
            rows[k] = merge(a, b);
        }
    return rows[0];
}
{% else %}
static State merge_lanes(State a)
{
    State b;
{% for gap in (8, 4, 2, 1) if gap < width %}
{% for field in rule.fields %}
{% for part in syntax.parts(field.dtype) %}
    b.{{ field.name }}{{ part }} = {{ syntax.rotate("a." ~ field.name ~ part, width, gap) }};
{% endfor %}
{% endfor %}
    a = merge(a, b);
{% endfor %}
    return a;
}
{% endif %}

{{ open_reduction(body, spec, stage, outputs, "deep * g.tiles_across + across") }}
{% if in_bands %}
    State band[{{ width }}];
    int held = 0;
{% endif %}
    // Every work-item takes part in every round, for the sake of the barriers.
{{ rolled }}
    for (idx top = first_row; top < end_row; top += threads_down) {
{{ lines(body.coordinates("row", "min(top + y, end_row - 1)"), 8) }}
        State total = identity();
{{ rolled }}
        for (idx step = first_step; step < end_step; step++) {
{{ lines(body.coordinates("step", "step"), 12) }}
            idx i = first;
{% if batch > 1 %}
#pragma unroll 1
            while (i + {{ batch - 1 }} * stride + {{ width - 1 }} * {{ body.apart }} < end) {
{{ merge_batch(body, batch, element, "i += stride", []) }}
            }
{% endif %}
{{ rolled }}
            for (; i < end; i += stride) {
{{ lines(body.lanes(), 16) }}
{{ lines(body.values(), 16) }}
                State next = {{ element }};
                if (!full) {
{% for field in rule.fields %}
                    next.{{ field.name }} = {{ syntax.select(field.dtype, width, "wanted < end", "next." ~ field.name, field.identity) }};
{% endfor %}
                }
                total = merge(total, next);
            }
        }
{% if in_bands %}
        band[held++] = total;
        if (held < {{ width }} && top + 1 < end_row)
            continue;
#pragma unroll 1
        for (int k = held; k < {{ width }}; k++)
            band[k] = total;
        total = merge_rows(band);
{% for dtype, value in outputs %}
        {{ syntax.value_type(dtype, width) }} result{{ loop.index0 }} = {{ value }};
{% endfor %}
#pragma unroll 1
        for (; held; held--) {
{{ lines(body.coordinates("row", "top + 1 - held"), 12) }}
            const idx place = {{ body.base(body.first_output, "row") }};
{% for dtype, value in outputs %}
{% set result = "result%d" % loop.index0 %}
            {{ syntax.store_one(dtype, "out%d" % loop.index0, "place", result, 0) }}
{% for part in syntax.parts(dtype) %}
            {{ result }}{{ part }} = {{ syntax.rotate(result ~ part, width, 1) }};
{% endfor %}
{% endfor %}
        }
{% else %}
{# The states that lie furthest apart merge first, so spreading the lanes changes no bit. #}
{% if spec.spread %}
        total = merge_lanes(total);
{% endif %}
{% if spec.gpu %}
{{ merge_items("x", "threads_across", 1) -}}
{% endif %}
        if (x == 0 && top + y < end_row) {
{% if not spec.spread %}
            total = merge_lanes(total);
{% endif %}
            const idx place = {{ body.base(body.first_output, "row") }};
{% for dtype, value in outputs %}
            const {{ syntax.value_type(dtype, width) }} result{{ loop.index0 }} = {{ value }};
            {{ syntax.store_one(dtype, "out%d" % loop.index0, "place", "result%d" % loop.index0, 0) }}
{% endfor %}
        }
{% endif %}
    }
}
