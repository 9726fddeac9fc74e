{# Runs the commands of a tape in order. general.py describes the words. #}
{% set buffers, argument_words, registers, max_rank, longest, window = sizes %}
{% set lanes = "long%d" % width %}
{# Inlining these would add a fifth to a CPU's build. #}
{% set called = "__attribute__((noinline)) " if strip > width else "" %}
{% set together = group_size > 1 %}
{% set each_vector = "for (int v = 0; v * %d < n; v++)" % width if strip > width else "const int v = 0;" %}
typedef struct { long {{ names.header | join(", ") }}; } Header;
typedef struct { long {{ names.ending | join(", ") }}; } Ending;
typedef struct { long at[{{ argument_words }}]; } Words;
{% for group in names.numbered %}
enum { {% for name in group %}DO_{{ name | upper }}, {% endfor %}};
{% endfor %}

{% include "general/move.cl" %}


{% include "general/reduce.cl" %}


__attribute__((reqd_work_group_size({{ group_size }}, 1, 1)))
kernel void general(
    const Words given, global const long *tape, const int total
    {%- for k in range(buffers) %}, global uchar *buffer{{ k }}{% endfor %})
{
    global uchar *buffers[] = { {% for k in range(buffers) %}buffer{{ k }}, {% endfor %}};
    local long window[{{ window }}];
{% if together %}
    local State states[{{ group_size }}];
{% endif %}
    // A spare vector lets a fold read past its row, and keeps registers out of each other's cache sets.
    {{ lanes }} registers[{{ 2 * registers }}][{{ strip // width + (strip > width) }}];
    const int id = get_local_id(0);

    if (total <= {{ argument_words }} && id == 0) {
        // An index that isn't a constant would give each item of a GPU its own copy of the words.
#pragma unroll
        for (int k = 0; k < {{ argument_words }}; k++)
            window[k] = given.at[k];
    }
    for (int at = 0, start = 0, stop = total <= {{ argument_words }} ? total : 0; at < total;) {
{% if together %}
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
{% endif %}
        if (stop < total && at + {{ longest }} > stop) {
            start = at;
            stop = min(total, at + {{ window }});
            for (int k = id; k < stop - start; k += {{ group_size }})
                window[k] = tape[start + k];
{% if together %}
            barrier(CLK_LOCAL_MEM_FENCE);
{% endif %}
        }
        local const long *words = window + (at - start), *sizes = words + {{ names.header | length }};
        const Header h = *(local const Header *)words;
        const int count = h.count, rank = h.rank, team = min((int)h.team, {{ group_size }});
        local const long *last = words + h.length - (count ? {{ names.ending | length }} : 0);
        local const Ending *e = (local const Ending *)last;
        const int first = get_group_id(0) * h.share, end = min(h.size, first + h.share);
        at += h.length;

        // A team walks one span at a time. A strip holds whole results, or a part of only one, so
        // that the order of a result's terms is the same wherever it lies.
        const bool apart = count > {{ 0 if together else strip }};
        const int span = apart ? count : h.share;
        const int pace = count && !apart ? {{ strip }} / count * count : {{ strip }};
        for (int round = first; round < end; round += {{ group_size }} / team * span) {
            const int low = round + id / team * span, high = min(end, low + span);
            State state = { 0, 0, 0, 0 };
            for (int i = low + id % team * pace; i < high; i += team * pace) {
                const int n = min(pace, high - i);
{% filter indent(16, true) %}
{% include "general/steps.cl" %}
{% endfilter %}

            }
{% if together %}
            if (count) {
                states[id] = state;
                for (int gap = team / 2; gap > 0; gap /= 2) {
                    barrier(CLK_LOCAL_MEM_FENCE);
                    if (id % team < gap)
                        states[id] = state = merge(e, state, states[id + gap]);
                }
                barrier(CLK_LOCAL_MEM_FENCE);
            }
{% endif %}
            if (apart && id % team == 0 && low < end)
                finish(e, state, count, buffers[e->buffer], low / count);
        }
    }
}
