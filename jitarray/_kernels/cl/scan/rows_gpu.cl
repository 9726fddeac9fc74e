{# A work-group scans a tile of one row, or several short rows with `lanes` work-items for each.
   The tile passes through local memory, so that global accesses coalesce while each item folds
   neighbouring elements. It writes the tile's total, or else every prefix. #}
{% include "state.cl" %}

{% set item = "State" if stage.reads_states else syntax.value_type(stage.dtype, 1) %}
{% set lift = "" if stage.reads_states else "lift" %}
#define GROUP {{ group }}
#define RUN {{ run }}
#define EACH(k) _Pragma("unroll") for (int k = 0; k < RUN; k++)
// The gaps put the items' runs in different banks.
#define STAGED(at) staged[(at) + (uint)(at) / (2 * RUN)]

kernel void scan_rows(
    global const {{ item }} *input, const long offset, global State *chunk_states,
    global {{ item }} *output, const int writes_all,
    const long rows, const long length, const uint chunks, const int lanes)
{
    local {{ item }} staged[GROUP * RUN + GROUP / 2];
    local State totals[GROUP];
    const uint group = get_group_id(0), part = group % chunks;
    const int id = get_local_id(0), lane = id & (lanes - 1), together = GROUP / lanes;
    const long first_row = (long)(group / chunks) * together, skipped = (long)part * GROUP * RUN;
    const int span = min(length - skipped, (long)GROUP * RUN);
    const int size = span * (int)min(rows - first_row, (long)together);
    const long start = first_row * length + skipped;
    const int own = id / lanes * span + lane * RUN, count = own < size ? span - lane * RUN : 0;

    {{ item }} values[RUN];
    EACH(k)
        values[k] = input[offset + start + min(k * GROUP + id, size - 1)];
    EACH(k)
        STAGED(k * GROUP + id) = values[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    State total = identity();
    EACH(k) {
        if (k < count) {
            values[k] = STAGED(own + k);
            total = merge(total, {{ lift }}(values[k]));
        }
    }

    totals[id] = total;
    for (int gap = 1; gap < lanes; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane >= gap)
            total = merge(totals[id - gap], total);
        barrier(CLK_LOCAL_MEM_FENCE);
        totals[id] = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (writes_all) {
        total = identity();
        if (part > 0)
            total = chunk_states[group - 1];
        if (lane > 0)
            total = merge(total, totals[id - 1]);
        EACH(k) {
            if (k < count) {
                total = merge(total, {{ lift }}(values[k]));
                STAGED(own + k) = {{ "total" if stage.reads_states else "finish(total, 0, 0)" }};
            }
        }
    } else if (id == GROUP - 1) {
        chunk_states[group] = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (writes_all)
        EACH(k)
            if (k * GROUP + id < size)
                output[start + k * GROUP + id] = STAGED(k * GROUP + id);
}
