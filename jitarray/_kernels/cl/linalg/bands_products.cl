{# The products of the newest reflector, own[term], with the earlier terms of `panel` and with the
   columns of `source` after `index`. See bands_column. A work-group takes `lines` of them. #}
{% include "number.cl" %}
{% include "group.cl" %}
#define TERMS {{ terms }}
#define LINES {{ lines }}
{% if group == 1 %}
{% set parts = 2 if dtype.kind == "c" else 1 %}
typedef {{ syntax.scalar_type(dtype) }}{{ width }} Vector;
#define LOAD(numbers) vload{{ width }}(0, (global const Real *)(numbers))
#define STEP {{ width // parts }}
{% endif %}

kernel void bands_products(
    global const Number *source, global const Number *own, global const Number *panel,
    global Number *products, const int columns, const int length, const long pitch,
    const int index, const int start, const int term, const int groups)
{
    const long matrix = get_group_id(0) / groups;
    const int first = get_group_id(0) % groups * LINES, count = term + columns - index - 1;
    global const Number *v = own + (matrix * TERMS + term) * pitch;
    panel += matrix * TERMS * pitch;
    source += (matrix * columns + index + 1) * length;
    products += matrix * (TERMS + pitch);
#define LINE(k) ((k) < term ? panel + (k) * pitch : source + (long)((k) - term) * length)
#define RESULT(k) products[(k) < term ? (k) : TERMS + index + 1 + (k) - term]
{% if group == 1 %}
    for (int k = first; k < min(first + LINES, count); k += 4) {
    {% for r in range(4) %}
        global const Number *line{{ r }} = LINE(min(k + {{ r }}, count - 1));
        Vector straight{{ r }} = 0, crossed{{ r }} = 0;
    {% endfor %}
        int i = start;
        for (; i + STEP <= length; i += STEP) {
            const Vector x = LOAD(v + i);
    {% if parts == 2 %}
            Vector turned;
            turned.even = x.odd;
            turned.odd = -x.even;
    {% endif %}
    {% for r in range(4) %}
            straight{{ r }} = fma(LOAD(line{{ r }} + i), x, straight{{ r }});
        {% if parts == 2 %}
            crossed{{ r }} = fma(LOAD(line{{ r }} + i), turned, crossed{{ r }});
        {% endif %}
    {% endfor %}
        }
    {% for r in range(4) %}
        if (k + {{ r }} < count) {
            Number sum = 0;
        {% for lane in "0123456789abcdef"[:width] %}
            sum += number(straight{{ r }}.s{{ lane }}, crossed{{ r }}.s{{ lane }});
        {% endfor %}
            for (int j = i; j < length; j++)
                sum = times_plus(conjugate(line{{ r }}[j]), v[j], sum);
            RESULT(k + {{ r }}) = sum;
        }
    {% endfor %}
    }
{% else %}
    local Number sums[GROUP];
    const int id = get_local_id(0), lanes = GROUP / LINES, lane = id % lanes, k = first + id / lanes;
    global const Number *line = LINE(min(k, count - 1));
    Number sum = 0;
#pragma unroll 4
    for (int i = start + lane; i < length; i += lanes)
        sum = times_plus(conjugate(line[i]), v[i], sum);
    sums[id] = sum;
    for (int gap = lanes / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < gap)
            sums[id] += sums[id + gap];
    }
    if (lane == 0 && k < count)
        RESULT(k) = sums[id];
{% endif %}
}
