{# A line is one chunk of one channel: `steps` samples, `step` apart. The chunks of a channel are
   `chunk_step` apart, and the channels lie as outer x inner around an axis of `length`. Lines are
   numbered by chunk, then by channel, and each has a row of `starts` and of `ends`. #}
{% set real = syntax.scalar_type(dtype) %}
{% set parameters %}
    global const {{ real }} *x, const long x_offset, global {{ real }} *y, const int writes,
    global const {{ real }} *taps, global const {{ real }} *starts, const long starts_offset,
    global {{ real }} *ends, const long first, const long step, const long steps,
    const long chunk_step, const long length, const long inner, const long channels, const long lines
{%- endset %}

{% macro place() %}
static long place_of(long line, long chunk_step, long length, long inner, long channels)
{
    const long chunk = line / channels, channel = line - chunk * channels, outer = channel / inner;
    return chunk * chunk_step + outer * (length - 1) * inner + channel;
}
#define PLACE(line) (first + place_of(line, chunk_step, length, inner, channels))
{% endmacro %}

{# Passes `value` through the sections, in transposed direct form II. The sums are in the order of
   SciPy's, so that an ill-conditioned filter makes the same errors. #}
{% macro advance(type, value, sections, order) %}
{% for s in range(sections) %}
{% set z, b, a = s * order, 2 * s * (order + 1), (2 * s + 1) * (order + 1) %}
            {
                const {{ type }} in = {{ value }};
                {{ value }} = z{{ z }} + TIMES(in, c{{ b }});
{% for k in range(1, order + 1) %}
{% set ahead, back = "TIMES(in, c%d)" % (b + k), "TIMES(%s, c%d)" % (value, a + k) %}
{% if k == order %}
                z{{ z + k - 1 }} = {{ ahead }} - {{ back }};
{% elif order == 2 %}
                z{{ z }} = {{ ahead }} - {{ back }} + z{{ z + 1 }};
{% else %}
                z{{ z + k - 1 }} = z{{ z + k }} + {{ ahead }} - {{ back }};
{% endif %}
{% endfor %}
            }
{% endfor %}
{% endmacro %}

{% macro numbers() %}
{% if dtype.kind == "c" %}
typedef {{ real }}2 Number;
#define TIMES(p, q) (Number)((p).x * (q).x - (p).y * (q).y, (p).y * (q).x + (p).x * (q).y)
// Memory from NumPy aligns only the parts.
#define READ(values, at) vload2(at, values)
{% else %}
typedef {{ real }} Number;
#define READ(values, at) values[at]
#define TIMES(p, q) ((p) * (q))
{% endif %}
#define WRITTEN(values) ((global Number *)values)
{% endmacro %}
