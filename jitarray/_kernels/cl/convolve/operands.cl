{# What both families share. Result i is the sum over k of signal[i + shift + k] * taps[k], without
   the terms that lie outside the signal: zeros there would turn an infinite tap into NaN.

   A work-group makes one tile of results, from one slice of the taps after `first_tap`. Each slice
   has a row of `sums` to itself, which the launches for later taps add to. Terms are added in order,
   in runs of 256, so that no running sum gets long and a result doesn't depend on its place in a
   tile. Integers are read and multiplied as unsigned ones, which wrap. #}
{% set scalar = syntax.scalar_type(dtype) %}
{% set parts = 2 if dtype.kind == "c" else 1 %}
{% set stored = "u" + scalar if dtype.kind == "i" else scalar %}
typedef {{ stored }} Stored;
typedef {{ stored if dtype.kind in "fc" or dtype.itemsize == 8 else "uint" }} Sum;
#define MULTIPLY_ADD(a, b, c) {{ "fma(a, b, c)" if dtype.kind in "fc" else "((a) * (b) + (c))" }}
#define STORED(sum) {{ "((sum) != 0)" if dtype.kind == "b" else "(sum)" }}
#define PARTS {{ parts }}
#define TILE {{ tile }}
#define END_OF_RUN(tap) (((tap) | 255) + 1)

__attribute__((reqd_work_group_size({{ group }}, 1, 1)))
kernel void convolve(
    global const Stored *signal, const long signal_offset, const long length,
    global const Stored *taps, const long taps_offset, const long tap_count,
    global Stored *sums, const long count, const long shift,
    const long first_tap, const long slice_length, const long tiles_per_group, const long groups)
{
    const long slice = get_group_id(0) / groups;
    const long first_result = (get_group_id(0) - slice * groups) * tiles_per_group * TILE;
    const long begin = first_tap + slice * slice_length, end = min(begin + slice_length, tap_count);
    signal += PARTS * signal_offset;
    taps += PARTS * taps_offset;
    sums += PARTS * slice * count;
