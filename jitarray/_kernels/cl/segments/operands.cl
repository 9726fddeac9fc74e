{# What all forms share. Term k is a row of `values`, the one that indices[k] names if there are
   indices, times weights[k] if there are weights. `offsets` and `tiles` are the plan's own, and so
   are trusted. An index is not. #}
{% include "segments/value.cl" %}
{% set is_complex = dtype.kind == "c" %}
{% set complex_weights = weight is not none and weight.kind == "c" %}
typedef {{ "long" if long_offsets else "int" }} Offset;
{% set beats = "<" if op == "min" else ">" %}
{% if op == "sum" %}
#define JOIN PLUS
{% elif is_complex %}
#define JOIN(a, b) (any(isnan(a)) || (!any(isnan(b)) && (a.x == b.x ? a.y {{ beats }} b.y : a.x {{ beats }} b.x)) ? a : b)
{% else %}
#define JOIN(a, b) (a {{ beats }} b || a != a ? a : b)
{% endif %}
#define NEUTRAL ((Part){{ neutral }})
#define ROW(k) {{ "min((u%s)indices[k], (u%s)last_row)" % (index, index) if index else "(k)" }}
{% if weight is none %}
#define WEIGHED(value, k) (value)
{% elif is_complex and not complex_weights %}
#define WEIGHED(value, k) ((Part)weights[k] * (value))
{% else %}
#define WEIGHED(value, k) times(READ(weights, k), value)
{% endif %}

__attribute__((reqd_work_group_size({{ group }}, 1, 1)))
kernel void reduce_segments(
    global Part *restrict results, global const Offset *offsets, global const Offset *tiles,
    global const Part *values, const long values_offset,
{% if index %}
    global const {{ index }} *indices, const long indices_offset, const long last_row,
{% endif %}
{% if weight is not none %}
    global const {{ syntax.scalar_type(weight) }} *weights, const long weights_offset,
{% endif %}
    const long count, const long columns, const int most_lanes)
{
    values += {{ "2 * " if is_complex else "" }}values_offset;
{% if index %}
    indices += indices_offset;
{% endif %}
{% if weight is not none %}
    weights += {{ "2 * " if complex_weights else "" }}weights_offset;
{% endif %}
