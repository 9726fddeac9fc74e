{# One section, of an order too high for registers. A work-group takes a line, and shares out its
   states. Those are a ring in `scratch`, so that a step moves none of them. #}
{% import "recurrence/shared.cl" as shared with context %}
{{ shared.numbers() }}
{{ shared.place() }}
kernel void recur(
{{ shared.parameters }},
    global {{ shared.real }} *scratch, const int order)
{
    const long line = get_group_id(0), place = PLACE(line);
    const int own = get_local_id(0), size = {{ "get_local_size(0)" if shares else 1 }};
    global const Number *b = (global const Number *)taps, *a = b + order + 1;
    global Number *ring = WRITTEN(scratch) + line * (order + 1);
    for (int k = own; k <= order; k += size)
        ring[k] = k < order ? READ(starts, starts_offset + line * order + k) : (Number)0;
    int head = 0;
    for (long t = 0; t < steps; t++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        const Number in = READ(x, x_offset + place + t * step), out = ring[head] + TIMES(in, b[0]);
        // The last state is new. Its place was the head of the step before.
        const int wrap = order + 1 - head;
        for (int k = 1 + own; k < min(wrap, order); k += size)
            ring[head + k] = ring[head + k] + TIMES(in, b[k]) - TIMES(out, a[k]);
        for (int k = wrap + own; k < order; k += size)
            ring[k - wrap] = ring[k - wrap] + TIMES(in, b[k]) - TIMES(out, a[k]);
        if (!own) {
            ring[head ? head - 1 : order] = TIMES(in, b[order]) - TIMES(out, a[order]);
            WRITTEN(y)[place + t * step] = out;
        }
        head = head < order ? head + 1 : 0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int k = own; k < order; k += size)
        WRITTEN(ends)[line * order + k] = ring[(head + k) % (order + 1)];
}
