{# For a CPU: each lane of a vector takes one real line. A work-item has a strip of up to `most`
   vectors, which take turns at a tile of steps, so that it reads long rows of memory. Lanes past
   the last line repeat it. #}
{% import "recurrence/shared.cl" as shared with context %}
{% set states, lanes, tile = range(sections * order), range(width), 32 %}
{% set real = shared.real %}
typedef {{ real }}{{ width }} Lanes;
#define TIMES(p, q) ((p) * (q))
{{ shared.place() }}
kernel void recur(
{{ shared.parameters }}, const long strip)
{
    const long first_line = get_global_id(0) * strip * {{ width }};
    const int vectors = min(strip, (lines - first_line + {{ width - 1 }}) / {{ width }});
    long places[{{ most * width }}];
    Lanes held[{{ most }}][{{ states | length }}], tile[{{ tile }}];
    {{ real }} *cells = ({{ real }} *)tile;
    x += x_offset;
    for (int k = 0; k < vectors * {{ width }}; k++) {
        const long line = min(first_line + k, lines - 1);
        places[k] = PLACE(line);
        for (int s = 0; s < {{ states | length }}; s++)
            (({{ real }} *)&held[k / {{ width }}][s])[k % {{ width }}] = starts[starts_offset + line * {{ states | length }} + s];
    }
{% for k in range(2 * sections * (order + 1)) %}
    const Lanes c{{ k }} = taps[{{ k }}];
{% endfor %}
    const long turn = vectors > 1 ? 4 : {{ tile }};
    for (long done = 0; done < steps; done += turn) {
        const int count = min(turn, steps - done);
        // The tile is in the order of memory, whichever way time runs.
        const long low = (step < 0 ? done + count - 1 : done) * step, gap = abs(step);
        for (int v = 0; v < vectors; v++) {
            const long *own = places + v * {{ width }};
            const long line = first_line + v * {{ width }};
            const bool is_row = line + {{ width }} <= lines && inner >= {{ width }} && own[{{ width - 1 }}] - own[0] == {{ width - 1 }};
            const bool is_along = gap == 1 && count % 4 == 0;
            if (is_row) {
                for (int t = 0; t < count; t++)
                    tile[t] = vload{{ width }}(0, x + own[0] + low + t * gap);
            } else if (is_along) {
                for (int t = 0; t < count; t += 4) {
{% for l in lanes %}
                    const {{ real }}4 r{{ l }} = vload4(0, x + own[{{ l }}] + low + t);
{% endfor %}
{% for k in range(4) %}
                    tile[t + {{ k }}] = (Lanes)({% for l in lanes %}r{{ l }}.s{{ k }}{{ "" if loop.last else ", " }}{% endfor %});
{% endfor %}
                }
            } else {
                for (int l = 0; l < {{ width }}; l++)
                    for (int t = 0; t < count; t++)
                        cells[t * {{ width }} + l] = x[own[l] + low + t * gap];
            }
{% for k in states %}
            Lanes z{{ k }} = held[v][{{ k }}];
{% endfor %}
            for (int t = 0; t < count; t++) {
                const int at = step < 0 ? count - 1 - t : t;
                Lanes value = tile[at];
{{ shared.advance("Lanes", "value", sections, order) }}
                tile[at] = value;
            }
{% for k in states %}
            held[v][{{ k }}] = z{{ k }};
{% endfor %}
            if (!writes)
                continue;
            if (is_row) {
                for (int t = 0; t < count; t++)
                    vstore{{ width }}(tile[t], 0, y + own[0] + low + t * gap);
            } else if (is_along) {
                for (int t = 0; t < count; t += 4) {
                    const Lanes r0 = tile[t], r1 = tile[t + 1], r2 = tile[t + 2], r3 = tile[t + 3];
{% for l in lanes %}
                    vstore4(({{ real }}4)({% for k in range(4) %}{{ syntax.lane("r%d" % k, l) }}{{ "" if loop.last else ", " }}{% endfor %}), 0, y + own[{{ l }}] + low + t);
{% endfor %}
                }
            } else {
                for (int l = 0; l < {{ width }}; l++)
                    for (int t = 0; t < count; t++)
                        y[own[l] + low + t * gap] = cells[t * {{ width }} + l];
            }
        }
    }
    for (int k = 0; k < min(vectors * {{ width }}L, lines - first_line); k++)
        for (int s = 0; s < {{ states | length }}; s++)
            ends[(first_line + k) * {{ states | length }} + s] = (({{ real }} *)&held[k / {{ width }}][s])[k % {{ width }}];
}
