{# What the kernels of a window share: the walk over the results, and the reading of a tap.

   A step makes a few vectors of results, on rows that follow each other or along one row. Where all
   of their taps lie inside the array, a tap is a load at a fixed offset. Elsewhere `fetched` takes
   one vector at a time. `taps` has the offset of each tap in memory, and then along each axis.

   Floats that are worked on as integers become keys in the order of a sort, with NaN last. #}
{% set stored, scalar, written = syntax.scalar_type(dtype), syntax.scalar_type(working), syntax.scalar_type(output) %}
{% set value = syntax.vector(scalar, width) %}
{% set keyed = dtype.kind == "f" and working.kind == "i" %}
{% set plain = stored if keyed else scalar %}
{% set last, down = axes - 1, axes - 2 %}
typedef {{ index }} Index;
typedef {{ value }} Value;
typedef {{ syntax.vector(plain, width) }} Plain;
#define WIDTH {{ width }}
#define LOAD(pointer) {{ "vload%d(0, pointer)" % width if width > 1 else "(*(pointer))" }}
#define SAVE(value, pointer) {{ "vstore%d(value, 0, pointer)" % width if width > 1 else "*(pointer) = (value)" }}
#define READ(pointer) value_of(convert_{{ syntax.vector(plain, width) }}(LOAD(pointer)))
#define FLIPPED(bits) ((bits) < (Value)0 ? (bits) ^ (Value){{ scalar | upper }}_MAX : (bits))

// The modes, in the order of `MODES` in _routines/window/slide.py.
enum { CONSTANT, NEAREST, WRAP, MIRROR, REFLECT };

static Value value_of(Plain x)
{
    return {{ "isnan(x) ? (Value)%s_MAX : FLIPPED(as_%s(x))" % (scalar | upper, value) if keyed else "x" }};
}

static {{ syntax.vector(written, width) }} result_of(Value x)
{
{% if output == working %}
    return x;
{% elif output.kind == "f" and working.kind == "i" %}
    return as_{{ syntax.vector(written, width) }}(FLIPPED(x));
{% elif working.kind == "f" and written in ("char", "uchar", "short", "ushort", "int") %}
    // By way of 32 bits, which vectors convert to quickly.
    return convert_{{ syntax.vector(written, width) }}(convert_{{ syntax.vector("int", width) }}(fabs(x) < (Value)0x1p31f ? x : (Value)-0x1p31f));
{% else %}
    return {{ syntax.cast(working, output, width, "x") }};
{% endif %}
}

// The index that stands for `at` on an axis, or -1 for the constant.
static Index mapped(Index at, Index size, int mode)
{
    if (at >= 0 && at < size)
        return at;
    if (mode <= NEAREST)
        return mode == CONSTANT ? -1 : at < 0 ? 0 : size - 1;
    const Index period = mode == WRAP ? size : mode == REFLECT ? 2 * size : max(2 * size - 2, (Index)1);
    at += at < 0 ? period : at >= period ? -period : 0;
    if (at < 0 || at >= period)
        at = (at % period + period) % period;
    return at < size ? at : period - at - (mode == REFLECT);
}

typedef struct {
    Index at[{{ axes }}], size[{{ axes }}];
    int count, mode, lanes;
    {{ plain }} fill;
} Place;

static Value fetched(global const {{ stored }} *x, global const Index *taps, const Place *place, int k)
{
    Index row = 0, at;
{% for axis in range(last) %}
    at = mapped(place->at[{{ axis }}] + taps[{{ axis + 1 }} * place->count + k], place->size[{{ axis }}], place->mode);
    if (at < 0)
        return value_of((Plain)place->fill);
    row = (row + at) * place->size[{{ axis + 1 }}];
{% endfor %}
    const Index first = place->at[{{ last }}] + taps[{{ axes }} * place->count + k], size = place->size[{{ last }}];
{% if width > 1 %}
    if (first >= 0 && first + WIDTH <= size)
        return READ(x + row + first);
    {{ plain }} lanes[WIDTH];
    SAVE((Plain)place->fill, lanes);
    for (int lane = 0; lane < place->lanes; lane++)
        if ((at = mapped(first + lane, size, place->mode)) >= 0)
            lanes[lane] = x[row + at];
    return value_of(LOAD(lanes));
{% else %}
    at = mapped(first, size, place->mode);
    return value_of(at < 0 ? place->fill : (Plain)x[row + at]);
{% endif %}
}

static void store(global {{ written }} *target, Value result, int count)
{
{% if width > 1 %}
    {{ written }} lanes[WIDTH];
    SAVE(result_of(result), lanes);
    for (int lane = 0; lane < count; lane++)
        target[lane] = lanes[lane];
{% else %}
    *target = result_of(result);
{% endif %}
}

{# Results from `low` up to `high` on an axis have all their taps inside. A step's results lie
   `gap` columns apart, or on successive rows if that is 0. A line is the rows of one step. #}
__attribute__((reqd_work_group_size({{ group }}, 1, 1)))
kernel void window(
    global const {{ stored }} *restrict x, const long offset, global {{ written }} *restrict out,
    global const {{ index }} *restrict taps, const int count, const int mode, const {{ plain }} fill,
{% block parameters scoped %}{% endblock %}
{% for axis in range(axes) %}
    const {{ index }} size{{ axis }}, const {{ index }} extent{{ axis }}, const {{ index }} low{{ axis }}, const {{ index }} high{{ axis }},
{% endfor %}
    const int gap, const int column_bits, const {{ index }} span, const {{ index }} spans,
    const {{ index }} band, const {{ index }} lines, const {{ index }} plane_lines)
{
    x += offset;
    const Index group = get_group_id(0), rows = gap ? 1 : {{ results }};
    const Index reach = gap * {{ results - 1 }} + WIDTH, first_line = group / spans * band, start = group % spans * span;
    const Index x_step = gap ? gap : size{{ last }}, out_step = gap ? gap : extent{{ last }};
{% if group > 1 or width == 1 %}
    const Index line = first_line + (get_local_id(0) >> column_bits);
    if (line < lines) {
{% else %}
    for (Index line = first_line; line < min(lines, first_line + band); line++) {
{% endif %}
        const Index at{{ down }} = line % plane_lines * rows;
        Index rest = line / plane_lines;
{% for axis in range(down - 1, 0, -1) %}
        const Index at{{ axis }} = rest % extent{{ axis }};
        rest /= extent{{ axis }};
{% endfor %}
        const Index at0 = rest;
        Index x_row = 0, out_row = 0;
        bool rows_inside = at{{ down }} + rows <= high{{ down }};
{% for axis in range(last) %}
        rows_inside &= at{{ axis }} >= low{{ axis }} && at{{ axis }} < high{{ axis }};
        x_row = (x_row + at{{ axis }}) * size{{ axis + 1 }};
        out_row = (out_row + at{{ axis }}) * extent{{ axis + 1 }};
{% endfor %}
{% if group > 1 or width == 1 %}
        const Index column = start + (get_local_id(0) & ((1 << column_bits) - 1));
        if (column < extent{{ last }}) {
{% else %}
        for (Index column = start; column < min(extent{{ last }}, start + span); column += reach) {
{% endif %}
            const bool inside = rows_inside && column >= low{{ last }} && column + reach <= high{{ last }};
            global const {{ stored }} *centre = x + (x_row + column);
            global {{ written }} *target = out + (out_row + column);
            Place place = {
                { {% for axis in range(last) %}at{{ axis }}, {% endfor %}column }, { {% for axis in range(axes) %}size{{ axis }}, {% endfor %}},
                count, mode, min((Index)WIDTH, extent{{ last }} - column), fill};
{% block step scoped %}{% endblock %}
        }
    }
}
