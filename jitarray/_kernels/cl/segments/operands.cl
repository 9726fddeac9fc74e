{# What all forms share. Term k is a row of `values`, the one that indices[k] names if there are
   indices, times weights[k] if there are weights. `offsets` and `tiles` are the plan's own, and so
   are trusted. An index is not. Sums of integers come as unsigned ones, which wrap. #}
{% set scalar = syntax.scalar_type(dtype) %}
{% set is_complex = dtype.kind == "c" %}
typedef {{ scalar }} Part;
typedef {{ scalar }}{{ 2 if is_complex else "" }} Value;
typedef {{ "long" if long_offsets else "int" }} Offset;
{% if is_complex %}
#define READ(from, at) vload2(at, from)
#define WRITE(value, at) vstore2(value, at, results)
static Value times(Value a, Value b) { return (Value)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
{% else %}
#define READ(from, at) from[at]
#define WRITE(value, at) results[at] = value
static Value times(Value a, Value b) { return {{ "1u * " if dtype.kind != "f" else "" }}a * b; }
{% endif %}
{% set beats = "<" if op == "min" else ">" %}
{% if op == "sum" %}
#define JOIN(a, b) ((a) {{ "|" if dtype.kind == "b" else "+" }} (b))
{% elif is_complex %}
#define JOIN(a, b) (any(isnan(a)) || (!any(isnan(b)) && (a.x == b.x ? a.y {{ beats }} b.y : a.x {{ beats }} b.x)) ? a : b)
{% else %}
#define JOIN(a, b) (a {{ beats }} b || a != a ? a : b)
{% endif %}
#define NEUTRAL ((Part){{ neutral }})
#define ROW(k) {{ "min((u%s)indices[k], (u%s)last_row)" % (index, index) if index else "(k)" }}
#define WEIGHED(value, k) {{ "times(READ(weights, k), value)" if weighted else "(value)" }}

__attribute__((reqd_work_group_size({{ group }}, 1, 1)))
kernel void reduce_segments(
    global Part *restrict results, global const Offset *offsets, global const Offset *tiles,
    global const Part *values, const long values_offset,
{% if index %}
    global const {{ index }} *indices, const long indices_offset, const long last_row,
{% endif %}
{% if weighted %}
    global const Part *weights, const long weights_offset,
{% endif %}
    const long count, const long columns)
{
    values += {{ "2 * " if is_complex else "" }}values_offset;
{% if index %}
    indices += indices_offset;
{% endif %}
{% if weighted %}
    weights += {{ "2 * " if is_complex else "" }}weights_offset;
{% endif %}
