{# For each point of `b`, the first of the nearest points of `a`, and the squared distance. The
   outputs have room for whole tiles. #}
{% include "distance/sums.cl" %}

{% set index = syntax.mask_type(dtype, width) %}
VECTORIZED kernel void nearest(
    global const Real *a, const long offset, const long pitch, const long m,
    global const Real *b, const int features, global int *labels, global Real *squares, const long items)
{
    const long id = get_global_id(0), start = id / LANES * TILE;
    if (id >= items)
        return;
    const int lane = id % LANES * WIDTH;
{% for v in range(vectors) %}
    Vector least{{ v }} = INFINITY;
    {{ index }} label{{ v }} = 0;
{% endfor %}
    for (int top = 0; top < m; top += ROWS) {
        Vector sums[ROWS][{{ vectors }}];
        add_terms(sums, a + offset + top * pitch, pitch, m - top, b + start * features + lane, features, a, 0);
{% for r in range(rows) %}
{% for v in range(vectors) %}
        label{{ v }} = sums[{{ r }}][{{ v }}] < least{{ v }} ? ({{ index }})(top + {{ r }}) : label{{ v }};
        least{{ v }} = sums[{{ r }}][{{ v }}] < least{{ v }} ? sums[{{ r }}][{{ v }}] : least{{ v }};
{% endfor %}
{% endfor %}
    }
{% for v in range(vectors) %}
    STORE(convert_{{ syntax.vector("int", width) }}(label{{ v }}), labels + start + lane + {{ v }} * LANES * WIDTH);
    STORE(least{{ v }}, squares + start + lane + {{ v }} * LANES * WIDTH);
{% endfor %}
}
