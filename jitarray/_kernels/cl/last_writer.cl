{# Of the positions that name the same slot, the last one wins. A maximum is the same in any order. #}
kernel void last_writer(
    global const long *slots, const long offset, global int *winners, const long items)
{
    const long id = get_global_id(0);
    if (id < items)
        atomic_max(winners + slots[offset + id], (int)id);
}
