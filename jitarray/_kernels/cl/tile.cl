{# The frame of every fused kernel. A work-group takes one tile of rows x steps x lanes. In the
   CPU family it has one work-item. In the GPU family its items form a grid: x runs along the
   lanes, and y along the rows or the steps. #}
{% macro lines(code, indent) %}
{% for line in code %}
{{ " " * indent }}{{ line }}
{% endfor %}
{% endmacro %}

{% macro open_kernel(name, body, spec, parameters) %}
{{ lines(body.definitions(), 0) -}}
typedef {{ spec.index_type }} idx;
typedef u{{ spec.index_type }} uidx;
typedef {{ spec.index_type }}{{ spec.width }} idxs;
typedef struct { idx {{ spec.fields | join(", ") }}; } Geometry;

{% if body.has_half %}
{% with width = spec.width, from_double = body.has_double %}
{% include "half.cl" %}
{% endwith %}

{% endif %}
__attribute__((reqd_work_group_size({{ spec.group_size }}, 1, 1)))
kernel void {{ name }}(
    {{ (body.parameters() | list + parameters) | join(",\n    ") }})
{
{% if spec.fields_in_buffer %}
    const Geometry g = *geometry;
{% endif %}
{{ lines(body.prologue(), 4) -}}
{% if spec.gpu %}
    const int id = get_local_id(0);
    const int threads_across = 1 << g.across_shift;
    const int threads_down = {{ spec.group_size }} >> g.across_shift;
    const int x = id & (threads_across - 1), y = id >> g.across_shift;
{% else %}
    const int threads_across = 1, threads_down = 1, x = 0, y = 0;
{% endif %}
    uidx tile = get_group_id(0);
{% if spec.mirrored %}
    // Each tile runs next to its mirror image, so `a + a.T` finds half of its reads in the cache.
    uidx shell = sqrt((float)tile);
    shell -= shell * shell > tile;
    shell += (shell + 1) * (shell + 1) <= tile;
    const uidx rest = tile - shell * shell;
    const idx across = rest & 1 ? shell : rest / 2;
    tile = rest & 1 ? rest / 2 : shell;
{% elif spec.row_rank or spec.step_rank %}
    const idx across = tile % g.tiles_across;
    tile /= g.tiles_across;
{% else %}
    const idx across = tile;
{% endif %}
{% if spec.step_rank %}
    const idx deep = tile % g.tiles_deep;
    tile /= g.tiles_deep;
    const idx first_step = deep * g.tile_steps, end_step = min(g.steps, first_step + g.tile_steps);
{% else %}
    const idx deep = 0, first_step = 0, end_step = 1;
{% endif %}
{% if spec.row_rank %}
    const idx first_row = tile * g.tile_rows, end_row = min(g.rows, first_row + g.tile_rows);
{% else %}
    const idx first_row = 0, end_row = 1;
{% endif %}
    const idx end = min(g.lanes, (across + 1) * g.tile_lanes);
    const idx first = across * g.tile_lanes + x * {{ 1 if spec.spread else spec.width }};
    const idx stride = threads_across * {{ spec.width }};
{% endmacro %}
