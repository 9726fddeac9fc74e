{# Piecewise linear interpolation. A work-item bisects for `batch` queries in step, with no branch
   on the data, so that they wait for memory together. #}
{% set real = syntax.scalar_type(dtype) %}
{% set parts = 2 if dtype.kind == "c" else 1 %}
{% set place = "long" if long_places else "uint" %}
typedef {{ real }} Real;
typedef {{ place }} Place;

// A little off the middle, else in a length of 2**n the first probes share one cache set.
#define STEP(choices) ((choices) / 2 - (choices) / 128)

static Real between(Real x, Real x0, Real x1, Real y0, Real y1)
{
    const Real slope = {{ "(y1 - y0) * (1 / (x1 - x0))" if parts == 2 else "(y1 - y0) / (x1 - x0)" }};
    const Real from_left = slope * (x - x0) + y0;
    if (!isnan(from_left))
        return from_left;
    // Infinity at one end may still leave a line from the other.
    const Real from_right = slope * (x - x1) + y1;
    return isnan(from_right) && y0 == y1 ? y0 : from_right;
}

kernel void interpolate(
    global const Real *points, const long points_offset,
    global const Real *values, const long values_offset, const long length,
    const int has_left, const {{ real }} left_0, const {{ real }} left_1,
    const int has_right, const {{ real }} right_0, const {{ real }} right_1,
    global const Real *queries, const long queries_offset, global Real *results, const long count)
{
    const long start = get_global_id(0) * {{ batch }};
    if (start >= count)
        return;
    points += points_offset;
    values += {{ parts }} * values_offset;
    queries += queries_offset + start;
    results += {{ parts }} * start;
    // The last point up to each query is one of the `choices` from its `low` on.
    Place low[{{ batch }}], choices = length;
{% if batch > 1 %}
    const int size = min(count - start, {{ batch }}L);
    Real query[{{ batch }}];
    if (size == {{ batch }}) {
        for (int k = 0; k < {{ batch // 8 }}; k++)
            vstore8(vload8(k, queries), k, query);
    } else {
        for (int k = 0; k < {{ batch }}; k++)
            query[k] = queries[min(k, size - 1)];
    }
    {{ real }}8 least = INFINITY, most = -INFINITY;
    for (int k = 0; k < {{ batch // 8 }}; k++) {
        const {{ real }}8 x = vload8(k, query);
        least = x < least ? x : least;
        most = x > most ? x : most;
    }
{% for gap in (4, 2, 1) %}
    least = min(least, {{ syntax.rotate("least", 8, gap) }});
    most = max(most, {{ syntax.rotate("most", 8, gap) }});
{% endfor %}
    // Queries in order take most of their steps alike, so one takes those for all.
    Place shared = 0;
    for (; choices > 1; choices -= STEP(choices)) {
        const Real probe = points[shared + STEP(choices)];
        if ((probe <= least.s0) != (probe <= most.s0))
            break;
        shared += probe <= least.s0 ? STEP(choices) : 0;
    }
    for (int k = 0; k < {{ batch // 8 }}; k++)
        vstore8(({{ place }}8)shared, k, low);
    for (; choices > 1; choices -= STEP(choices)) {
        const Place step = STEP(choices);
        // As vectors, since a CPU's compiler would turn a scalar choice back into a branch.
        for (int k = 0; k < {{ batch }}; k += 8) {
            const {{ real }}8 probes = ({{ real }}8)({% for j in range(8) %}(points + step)[low[k + {{ j }}]]{{ ", " if not loop.last }}{% endfor %});
            const {{ place }}8 passed = as_{{ place }}8(convert_{{ place.lstrip("u") }}8(probes <= vload8(0, query + k)));
            vstore8(vload8(0, low + k) + (passed & step), 0, low + k);
        }
    }
{% else %}
    const int size = 1;
    const Real query[1] = {queries[0]};
    for (low[0] = 0; choices > 1; choices -= STEP(choices))
        low[0] += points[low[0] + STEP(choices)] <= query[0] ? STEP(choices) : 0;
{% endif %}
    const Real first = points[0], last = points[length - 1];
    for (int k = 0; k < size; k++) {
        const Real x = query[k];
        const long j = low[k];
{% for p in range(parts) %}
        global const Real *y{{ p }} = values + {{ p }};
        Real result{{ p }};
        if (x > last)
            result{{ p }} = has_right ? right_{{ p }} : y{{ p }}[{{ parts }} * (length - 1)];
        else if (x < first)
            result{{ p }} = has_left ? left_{{ p }} : y{{ p }}[0];
        else if (isnan(x) && length > 1)
            result{{ p }} = {{ "0" if p else "x" }};
        else if (j == length - 1 || points[j] == x)
            result{{ p }} = y{{ p }}[{{ parts }} * j];
        else
            result{{ p }} = between(x, points[j], points[j + 1], y{{ p }}[{{ parts }} * j], y{{ p }}[{{ parts }} * (j + 1)]);
        results[{{ parts }} * k + {{ p }}] = result{{ p }};
{% endfor %}
    }
}
