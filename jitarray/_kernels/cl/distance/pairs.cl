{# The sum for each pair of points, or its square root. A work-item takes `span` tiles, which the
   next ones find in the cache. If `condensed`, the output holds only the pairs above the diagonal. #}
{% include "distance/sums.cl" %}

{% set real = syntax.scalar_type(dtype) %}
VECTORIZED kernel void distances(
    global const Real *a, const long offset, const long pitch, const long m,
    global const Real *b, const long n, const int features, global const Real *weights,
    const long weights_offset, const {{ real }} power, const int root, const int condensed,
    global Real *output, const long span, const long items)
{
    const long id = get_global_id(0), blocks = (m + ROWS - 1) / ROWS;
    if (id >= items)
        return;
    const long stretch = id / LANES / blocks, top = (id / LANES - stretch * blocks) * ROWS;
    const long first = max(stretch * span, condensed ? top / TILE : 0) * TILE, end = min(n, (stretch + 1) * span * TILE);
    const int lane = id % LANES * WIDTH;
    for (long start = first; start < end; start += TILE) {
        Vector sums[ROWS][{{ vectors }}];
        add_terms(sums, a + offset + top * pitch, pitch, m - top, b + start * features + lane, features, weights + weights_offset, power);
{% for r in range(rows) %}
        if (top + {{ r }} < m) {
            const long i = top + {{ r }}, row = condensed ? i * n - (i + 1) * (i + 2) / 2 : i * n;
{% for v in range(vectors) %}
            const long j{{ v }} = start + lane + {{ v }} * LANES * WIDTH;
            store_some(root ? sqrt(sums[{{ r }}][{{ v }}]) : sums[{{ r }}][{{ v }}], output, row + j{{ v }}, condensed ? i + 1 - j{{ v }} : 0, n - j{{ v }});
{% endfor %}
        }
{% endfor %}
    }
}
