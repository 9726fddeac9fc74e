{# A work-item takes one line. With a `tile`, the group moves that many steps of each of its lines
   through local memory at a time, so that accesses along time coalesce. #}
{% import "recurrence/shared.cl" as shared with context %}
{% set states = range(sections * order) %}
{{ shared.numbers() }}
{{ shared.place() }}
__attribute__((reqd_work_group_size({{ group }}, 1, 1)))
kernel void recur(
{{ shared.parameters }})
{
    const bool is_idle = get_global_id(0) >= lines;
    const long line = is_idle ? lines - 1 : get_global_id(0), place = PLACE(line);
{% for k in range(2 * sections * (order + 1)) %}
    const Number c{{ k }} = READ(taps, {{ k }});
{% endfor %}
{% for k in states %}
    Number z{{ k }} = READ(starts, starts_offset + line * {{ states | length }} + {{ k }});
{% endfor %}
{% if tile %}
    local long places[{{ group }}];
    local Number staged[{{ group }}][{{ tile + 1 }}];
    const int own = get_local_id(0), rows = min({{ group }}L, lines - (long)get_group_id(0) * {{ group }});
    places[own] = place;
    for (long done = 0; done < steps; done += {{ tile }}) {
        const int count = min({{ tile }}L, steps - done);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < {{ tile }}; k++) {
            const int row = (own + k * {{ group }}) / {{ tile }}, t = (own + k * {{ group }}) % {{ tile }};
            // Without a branch, so that the loads overlap.
            staged[row][t] = READ(x, x_offset + places[row] + (done + min(t, count - 1)) * step);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int t = 0; t < (is_idle ? 0 : count); t++) {
            Number value = staged[own][t];
{{ shared.advance("Number", "value", sections, order) }}
            staged[own][t] = value;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < {{ tile }}; k++) {
            const int row = (own + k * {{ group }}) / {{ tile }}, t = (own + k * {{ group }}) % {{ tile }};
            if (writes && row < rows && t < count)
                WRITTEN(y)[places[row] + (done + t) * step] = staged[row][t];
        }
    }
{% else %}
    // Samples are fetched a few steps before they are needed.
{% for k in range(4) %}
    Number next{{ k }} = READ(x, x_offset + place + min({{ k }}L, steps - 1) * step);
{% endfor %}
    for (long t = 0; t < (is_idle ? 0 : steps); t++) {
        Number value = next0;
        next0 = next1, next1 = next2, next2 = next3;
        next3 = READ(x, x_offset + place + min(t + 4, steps - 1) * step);
{{ shared.advance("Number", "value", sections, order) }}
        if (writes)
            WRITTEN(y)[place + t * step] = value;
    }
{% endif %}
    if (!is_idle) {
{% for k in states %}
        WRITTEN(ends)[line * {{ states | length }} + {{ k }}] = z{{ k }};
{% endfor %}
    }
}
