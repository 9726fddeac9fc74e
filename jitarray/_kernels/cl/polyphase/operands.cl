{# Result j of a row lies at j * down + shift in the upsampled signal. With `at` and `phase` the
   quotient and the remainder of that by `up`, it is the sum over k of that phase's tap k times
   signal[at + k], without the terms that lie outside the signal. #}
{% set real = syntax.scalar_type(dtype) %}
typedef {{ real }} Real;

static Real ragged_sum(
    global const Real *signal, long length, long at, global const Real *taps, long count, long step)
{
    Real sum = 0;
    for (long k = max(0L, -at); k < min(count, length - at); k++)
        sum = fma(signal[at + k], taps[k * step], sum);
    return sum;
}

kernel void polyphase(
    global const Real *signal, const long signal_offset, const long length,
    global const Real *taps, const long tap_count, global Real *sums, const long count,
    const long up, const long down, const long shift, const long span, const long parts,
    const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    const long row = id < parts ? 0 : id / parts, part = id - row * parts;
    signal += signal_offset + row * length;
    sums += row * count;
