{# A work-group transforms 2^shift lines, at most GROUP of them, in local memory. #}
{% include "fft/lanes.cl" %}

{% include "fft/twiddle.cl" %}

{% include "fft/local_tile.cl" %}

{% include "fft/stages.cl" %}

// Loads that an item has in flight together.
#define BATCH 8

{% include "fft/pass.cl" %}
{
    local Number tile[{{ capacity }}];
    const long first = (long)get_group_id(0) << shift, columns = rest * inner;
    const int id = get_local_id(0), size = length << shift;
    const int used = min(lines - first, 1L << shift);
    const uint inverse = reciprocal(length);
    // Where neighbouring lines are neighbours in memory, an item keeps to one line.
    const int own = id & ((1 << shift) - 1);
    const long line = first + min(own, used - 1);

    // Elsewhere neighbouring items go along a line. Spare lines repeat the last one.
    const bool along = columns == 1;
    input += offset + (along ? first * pitch : line / columns * pitch + line % columns);
    for (int start = id; start < size; start += BATCH * GROUP) {
        Number values[BATCH];
        int targets[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            const int at = start + i * GROUP, t = quotient(at, inverse), j = at - t * length;
            targets[i] = along ? (j << shift) + t : at;
            const long address = along ? min(t, used - 1) * pitch + j : (at >> shift) * columns;
            values[i] = at < size ? input[address] : (Number)0;
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (start + i * GROUP < size)
                put(tile, targets[i], scaled(splat(values[i]), 1, sign));
    }
    // The output may be the input.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    transform_tile(tile, length, shift, radices, roots);

    if (inner == 1) {
        const long first_p = first % rest;
        output += first * length;
#pragma unroll 4
        for (int at = id; at < used * length; at += GROUP) {
            const int t = quotient(at, inverse), k = at - t * length;
            Complex value = fetch(tile, (places[k] << shift) + t);
            if (rest > 1) {
                const long p = first_p + t < rest ? first_p + t : (first_p + t) % rest;
                value = product(value, splat(twiddle(twiddles_of(twiddles, bits, length, p), k)));
            }
            store_all(output + at, scaled(value, scale, scale * sign));
        }
    } else if (own < used) {
        const Twiddles rows = twiddles_of(twiddles, bits, length, line / inner % rest);
        output += line / inner * length * inner + line % inner;
#pragma unroll 4
        for (int k = id >> shift; k < length; k += GROUP >> shift) {
            Complex value = fetch(tile, (places[k] << shift) + own);
            if (rest > 1)
                value = product(value, splat(twiddle(rows, k)));
            store_all(output + k * inner, scaled(value, scale, scale * sign));
        }
    }
}
