{# A tensor product of B-splines at points. Each of a batch of arrays gives a result of `rows` by
   `columns`, of which a work-group takes a tile, so that neighbours share knots in the cache.

   With `point_axes`, `points` is an affine map: for each axis of the result what is added to its
   index, then for each of the source an offset and a row of the matrix. Else it has the coordinates. #}
{% set real, taps = syntax.scalar_type(real), order + 1 %}
typedef {{ real }} Real;
typedef {{ "long" if is_long else "int" }} Index;
{% include "spline/edges.cl" %}
{% macro number(value) %}(Real){{ "%.17e" % value }}{{ "f" if real == "float" }}{% endmacro %}
{% macro polynomial(terms, t) %}
{{ "fma(%s, %s, %s)" % (polynomial(terms[1:], t), t, number(terms[0])) if terms[1:] else number(terms[0]) }}
{%- endmacro %}
{# Adds up the knots along the axes from k on. #}
{% macro knots(k, address, outside) %}
{% if k >= rank - 3 %}
#pragma unroll
{% endif %}
for (int t{{ k }} = 0; t{{ k }} < {{ taps }}; t{{ k }}++) {
{% set place = "places%d[t%d]" % (k, k) %}
{% if k + 1 < rank %}
    Real sum{{ k + 1 }} = {{ "sum%d" % k if order < 2 else 0 }};
{{ knots(k + 1, address + " + " + place, outside + " | " + place) }}
{% else %}
    Real sum{{ rank }} = {% if fills %}({{ outside }} | {{ place }}) < 0 ? fill : {% endif %}source[{{ address }} + {{ place }}];
{% if order < 2 %}
    // Term by term, so that results which lie halfway between integers round as SciPy's do.
    sum{{ rank }} = sum{{ k }} + sum{{ rank }}{% for j in range(rank) if order %} * weights{{ j }}[t{{ j }}]{% endfor %};
{% endif %}
{% endif %}
    sum{{ k }} = {{ "sum%d" % (k + 1) if order < 2 else "fma(sum%d, weights%d[t%d], sum%d)" % (k + 1, k, k, k) }};
}
{% endmacro %}

kernel void evaluate(
    global const {{ syntax.scalar_type(source) }} *source, const long source_offset,
    global const {{ syntax.scalar_type(point_dtype) }} *points, const long points_offset,
    global {{ syntax.scalar_type(dtype) }} *results,
{% set index = "long" if is_long else "int" %}
{% for k in range(rank) %}
    const {{ index }} length{{ k }},
{% endfor %}
{% for k in range(1, point_axes - 1) %}
    const {{ index }} size{{ k }},
{% endfor %}
    const {{ index }} rows, const {{ index }} columns, const int mode, const {{ real }} fill,
    const {{ real }} margin, const {{ real }} slack,
    const int tile_rows, const int column_bits, const uint tiles_down, const uint tiles_across)
{
    const uint band = (uint)get_group_id(0) / tiles_across, batch = band / tiles_down;
    const Index top = (Index)(band - batch * tiles_down) * tile_rows;
    const Index left = (Index)((uint)get_group_id(0) - band * tiles_across) << column_bits;
{% for k in range(rank) | reverse %}
    const Index stride{{ k }} = {{ "stride%d * length%d" % (k + 1, k + 1) if k + 1 < rank else 1 }};
{% endfor %}
    source += source_offset + (long)batch * stride0 * length0;
    points += points_offset;
    results += (long)batch * rows * columns;
{% if gpu %}
    const Index first_row = top + (get_local_id(0) >> column_bits), last_row = min(first_row + 1, rows);
    const Index first = left + (get_local_id(0) & (1 << column_bits) - 1), last = min(first + 1, columns);
{% else %}
    const Index first_row = top, last_row = min(top + tile_rows, rows);
    const Index first = left, last = min(left + (1 << column_bits), columns);
{% endif %}
    for (Index row = first_row; row < last_row; row++) {
{% if point_axes %}
        Index rest = row;
{% for j in range(point_axes - 1) | reverse %}
        const Real at{{ j }} = {{ "rest %% size%d" % j if j else "rest" }} + points[{{ j }}];
{% if j %}
        rest /= size{{ j }};
{% endif %}
{% endfor %}
{% for k in range(rank) %}
{% set start = point_axes + k * (point_axes + 1) %}
        const Real start{{ k }} = points[{{ start }}]{% for j in range(point_axes - 1) %} + at{{ j }} * points[{{ start + 1 + j }}]{% endfor %};
        const Real slope{{ k }} = points[{{ start + point_axes }}];
{% endfor %}
{% endif %}
        for (Index column = first; column < last; column++) {
            const Index result = row * columns + column;
{% for k in range(rank) %}
{% if point_axes %}
            Real x{{ k }} = start{{ k }} + (column + points[{{ point_axes - 1 }}]) * slope{{ k }} + margin;
{% else %}
            Real x{{ k }} = points[{{ k }}L * rows * columns + result] + margin;
{% endif %}
            if (!(x{{ k }} >= 0 && x{{ k }} <= length{{ k }} - 1)) {
                const Real edge = x{{ k }} < 0 ? 0 : length{{ k }} - 1;
                x{{ k }} = !isfinite(x{{ k }}) ? NAN : fabs(x{{ k }} - edge) <= slack ? edge : folded(x{{ k }}, length{{ k }}, mode);
                if (isnan(x{{ k }})) {
                    results[result] = mode == CONSTANT{{ " || mode == GRID_CONSTANT" if not order }} ? fill : NAN;
                    continue;
                }
            }
{% endfor %}
{% for k in range(rank) %}
            const Real whole{{ k }} = floor(x{{ k }}{{ "" if order % 2 else " + 0.5f" }}), part{{ k }} = x{{ k }} - whole{{ k }};
{% if order == 1 %}
            const Real weights{{ k }}[] = {1 - part{{ k }}, 1 - (1 - part{{ k }})};
{% elif order %}
            const Real weights{{ k }}[] = { {% for terms in pieces %}{{ polynomial(terms, "part%d" % k) }}, {% endfor %} };
{% endif %}
            const Index knot{{ k }} = (Index)whole{{ k }} - {{ order // 2 }};
            Index places{{ k }}[] = { {% for t in range(taps) %}knot{{ k }} + {{ t }}, {% endfor %} };
            if (knot{{ k }} < 0 || knot{{ k }} + {{ order }} >= length{{ k }}) {
{% for t in range(taps) %}
                places{{ k }}[{{ t }}] = element(places{{ k }}[{{ t }}], length{{ k }}, mode);
{% endfor %}
            }
{% for t in range(taps) %}
            places{{ k }}[{{ t }}] *= stride{{ k }};
{% endfor %}
{% endfor %}
            Real sum0 = 0;
{{ knots(0, "0", "0") }}
            results[result] = sum0;
        }
    }
}
