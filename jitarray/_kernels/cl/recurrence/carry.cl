{# A work-item takes `run` chunks of one channel: state = power * state + the chunk's own end. It
   starts from zero and writes the total, or else from `starts` and writes each chunk's start.

   The products can be far larger than their sum. So the power comes as a high and a low part, and
   each sum keeps its rounding errors: the state is rounded once, as in a serial step. #}
typedef {{ syntax.scalar_type(dtype) }} Real;
#define STATES {{ states }}

kernel void carry(
    global const Real *ends, global const Real *powers, const long power_offset,
    global const Real *starts, const long starts_offset, global Real *output, const int writes_all,
    const long run, const long chunks, const long channels, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    const long part = id / channels, channel = id - part * channels;
    global const Real *high = powers + power_offset, *low = high + STATES * STATES;
    Real state[STATES], next[STATES];
    for (int i = 0; i < STATES; i++)
        state[i] = writes_all ? starts[starts_offset + id * STATES + i] : 0;
    for (long chunk = part * run; chunk < min(chunks, (part + 1) * run); chunk++) {
        const long at = (chunk * channels + channel) * STATES;
        for (int i = 0; i < STATES; i++) {
            Real sum = ends[at + i], error = 0;
#pragma unroll
            for (int j = 0; j < STATES; j++) {
                const Real factor = high[i * STATES + j], term = factor * state[j];
                const Real total = sum + term, taken = total - sum;
                error += (sum - (total - taken)) + (term - taken)
                    + fma(low[i * STATES + j], state[j], fma(factor, state[j], -term));
                sum = total;
            }
            next[i] = sum + error;
        }
        for (int i = 0; i < STATES; i++) {
            if (writes_all)
                output[at + i] = state[i];
            state[i] = next[i];
        }
    }
    for (int i = 0; i < STATES && !writes_all; i++)
        output[id * STATES + i] = state[i];
}
