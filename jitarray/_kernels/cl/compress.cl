{# Writes the values, or their places, where a mask holds. `ends` has the running count by tile. #}
{% include "mask_tile.cl" %}
{% if group > 1 %}
{% include "group_prefix.cl" %}
{% endif %}
typedef {{ {1: "uchar", 2: "ushort", 4: "uint", 8: "ulong", 16: "ulong2"}[dtype.itemsize] }} Bits;

kernel void compress(
    global const uchar *mask, const long size, global const long *ends,
    global const {{ "ulong" if dtype.itemsize == 16 else "Bits" }} *values, const long offset, global Bits *output)
{
{% if places %}
#define VALUE(at) (at)
{% elif dtype.itemsize == 16 %}
#define VALUE(at) vload2(offset + (at), values)
{% else %}
#define VALUE(at) values[offset + (at)]
{% endif %}
    const long tile = get_group_id(0), start = tile * TILE, first = tile ? ends[tile - 1] : 0;
    const int count = ends[tile] - first;
    output += first;
{% if group > 1 %}
    // Listing the places first lets neighbouring items write neighbouring elements.
    local uint scratch[PREFIX_SCRATCH];
    local ushort chosen[TILE];
    const int id = get_local_id(0);
{% set share = tile // group %}
{% if share == 16 %}
    const uint4 bytes = sixteen(mask, start + 16 * id, size);
    uint found = sum_before(count_true(bytes), scratch);
{% for k in range(16) %}
    if (as_uchar16(bytes).s{{ "%x" % k }})
        chosen[found++] = 16 * id + {{ k }};
{% endfor %}
{% else %}
    const int own = {{ share }} * id, end = min(own + {{ share }}L, size - start);
    uint found = 0;
    for (int at = own; at < end; at++)
        found += mask[start + at];
    found = sum_before(found, scratch);
    for (int at = own; at < end; at++)
        if (mask[start + at])
            chosen[found++] = at;
{% endif %}
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
    for (int k = id; k < count; k += {{ group }})
        output[k] = VALUE(start + chosen[k]);
{% else %}
    // Each element is written, and the next one overwrites it unless it was chosen.
    int found = 0;
    long at = start;
    for (; found + 16 <= count; at += 16) {
        if (!count_true(*(global const uint4 *)(mask + at)))
            continue;
{% if prefetch and not places %}
        __builtin_prefetch((global const Bits *)values + offset + at + 1024);
{% endif %}
#pragma unroll
        for (int k = 0; k < 16; k++) {
            output[found] = VALUE(at + k);
            found += mask[at + k];
        }
    }
    for (; found < count; at += 16)
        if (count_true(sixteen(mask, at, size)))
            for (int k = 0; k < 16 && found < count; found += mask[at + k++])
                output[found] = VALUE(at + k);
{% endif %}
}
