{# One value of any dtype. Integers that are summed come as unsigned ones, which wrap. #}
{% set scalar = syntax.scalar_type(dtype) %}
typedef {{ scalar }} Part;
{% if dtype.kind == "c" %}
typedef {{ scalar }}2 Value;
#define READ(from, at) vload2(at, from)
#define WRITE(value, at) vstore2(value, at, results)
static Value times(Value a, Value b) { return (Value)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
{% else %}
typedef {{ scalar }} Value;
#define READ(from, at) from[at]
#define WRITE(value, at) results[at] = value
static Value times(Value a, Value b) { return {{ "1u * " if dtype.kind != "f" else "" }}a * b; }
{% endif %}
#define PLUS(a, b) ((a) {{ "|" if dtype.kind == "b" else "+" }} (b))
