{# Runs a list of steps on each vector of a flat index space. See general.py. #}
{% set buffers, values, registers, max_rank, kept, chunk = sizes %}
{% set lanes = "long%d" % width %}
typedef struct { long {{ names.header | join(", ") }}; } Header;
typedef struct { long {{ names.step | join(", ") }}; } Step;
typedef struct { long at[{{ values }}]; } Values;
{% for group in names.numbered %}
enum { {% for name in group %}DO_{{ name | upper }}, {% endfor %}};
{% endfor %}

static long fetch(global const uchar *buffer, int stored, long at)
{
    switch (stored) {
{% for type in names.stored[:-1] %}
    case {{ loop.index0 }}: return ((global const {{ type }} *)buffer)[at];
{% endfor %}
    }
    return ((global const long *)buffer)[at];
}

static void store(global uchar *buffer, int stored, long at, long value)
{
    switch (stored / 2) {
{% for type in names.stored[::2] %}
    case {{ loop.index0 }}: ((global {{ type }} *)buffer)[at] = value; break;
{% endfor %}
    }
}

{% include "general_reduce.cl" %}

__attribute__((reqd_work_group_size({{ group_size }}, 1, 1)))
kernel void general(
    global const long *words, const Values values
    {%- for k in range(buffers) %}, global uchar *buffer{{ k }}{% endfor %})
{
    const Header h = *(global const Header *)words;
    global const long *sizes = words + {{ names.header | length }};
    global const Step *steps = (global const Step *)(words + h.steps);
    global uchar *buffers[] = { {% for k in range(buffers) %}buffer{{ k }}, {% endfor %}};
    local long kept[{{ kept }}];
    local State parts[{{ 2 * kept // chunk }}];
    const int id = get_local_id(0), first = get_group_id(0) * h.share;
    const int end = min(h.size, first + h.share);

    for (int i = first + id * {{ width }}; i < end; i += {{ group_size * width }}) {
        // Lanes past the end repeat the last element, so they may store it again. Oclgrind's min
        // needs two vectors.
        const int{{ width }} at = min(i + {{ syntax.lane_numbers("int", width) }}, (int{{ width }})(end - 1));
        int{{ width }} coordinates[{{ max_rank }}];
        coordinates[0] = at;
#pragma unroll 1
        for (int axis = h.rank - 1; axis > 0; axis--) {
            const int{{ width }} outer = coordinates[0] / (int)sizes[axis];
            coordinates[axis] = coordinates[0] - outer * (int)sizes[axis];
            coordinates[0] = outer;
        }

        long registers[{{ registers }}][{{ width }}];
        for (global const Step *step = steps; step < steps + h.last; step++) {
            long *target = registers[step->target];
            const long *x = registers[step->a], *y = registers[step->b];
            const {{ lanes }} a = vload{{ width }}(0, x), b = vload{{ width }}(0, y);
            const int m = step->m, n = step->n;
            {{ lanes }} result = 0;
            switch (step->code) {
            case DO_ADDRESS:
#pragma unroll 1
                for (int axis = 0; axis < h.rank; axis++)
                    result += convert_{{ lanes }}(coordinates[axis]) * words[m + axis];
                break;
            case DO_VALUE:
                result = values.at[m];
                break;
            case DO_FETCH:
#pragma unroll 1
                for (int k = 0; k < {{ width }}; k++)
                    target[k] = fetch(buffers[m], n, x[k] + y[k]);
                continue;
            case DO_STORE:
#pragma unroll 1
                for (int k = 0; k < {{ width }}; k++)
                    if (x[k] + y[k] >= 0)
                        store(buffers[m], n, x[k] + y[k], registers[step->c][k]);
                continue;
            case DO_KEEP:
#pragma unroll 1
                for (int k = 0; k < min({{ width }}, end - i); k++)
                    kept[(i + k - first) * h.repeats + m] = x[k];
                continue;
            case DO_SELECT:
                result = a != 0 ? b : vload{{ width }}(0, registers[step->c]);
                break;
            case DO_WRAP_SIGNED:
                result = as_{{ lanes }}(as_u{{ lanes }}(a) << m) >> m;
                break;
            case DO_WRAP_UNSIGNED:
                result = as_{{ lanes }}(as_u{{ lanes }}(a) << m >> m);
                break;
{% for number, code in cases.items() %}
            case {{ number }}: result = {{ code }}; break;
{% endfor %}
            }
            vstore{{ width }}(result, 0, target);
        }
    }

    // A reduction folds chunks of each result's values, then the chunks. Its output is buffer 0.
    const int held = h.count ? (end - first) * h.repeats : 0, count = max(h.count * h.repeats, 1L);
    const int results = (held + count - 1) / count, chunks = (count + {{ chunk - 1 }}) / {{ chunk }};
#pragma unroll 1
    for (int of_parts = 0; of_parts <= (chunks > 1); of_parts++) {
{% if group_size > 1 %}
        barrier(CLK_LOCAL_MEM_FENCE);
{% endif %}
        const int jobs = of_parts ? 1 : chunks;
        for (int job = id; job < results * jobs; job += {{ group_size }}) {
            const int result = job / jobs, start = job % jobs * {{ chunk }};
            const int length = min(count, held - result * count);
            const int stop = of_parts ? (length + {{ chunk - 1 }}) / {{ chunk }} : min(start + {{ chunk }}, length);
            State total = { 0, 0, 0 };
#pragma unroll 1
            for (int k = start; k < stop; k++) {
                const State next =
                    of_parts ? parts[result * chunks + k] : lift(h, kept[result * count + k], k);
                total = k == start ? next : merge(h, total, next);
            }
            if (jobs > 1)
                parts[job] = total;
            else
                store(buffer0, h.stored, first * h.repeats / count + result, finish(h, total, values.at[0]));
        }
    }
}
