{# A work-group counts one chunk of valid slots in local memory, and writes a row of counts. #}
kernel void histogram(
    global const {{ syntax.scalar_type(dtype) }} *slots, const long offset, const long count,
    global uint *counts, const int bins)
{
    local uint seen[{{ most_bins }}];
    const int id = get_local_id(0);
    const long start = get_group_id(0) * {{ chunk }}L;
    const int size = min(count - start, {{ chunk }}L);
    for (int k = id; k < bins; k += {{ group }})
        seen[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = id; k < size; k += {{ group }})
        atomic_inc(seen + slots[offset + start + k]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = id; k < bins; k += {{ group }})
        counts[get_group_id(0) * bins + k] = seen[k];
}
