{# The permutation that a list of row swaps makes. Each work-item follows one row through them. #}
kernel void lu_order(
    global const int *swaps, const long offset, const int steps, global int *order, const int n,
    const int inverse, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    swaps += offset + id / n * steps;
    int row = id % n;
    for (int k = 0; k < steps; k++) {
        const int step = inverse ? k : steps - 1 - k, other = swaps[step];
        row = row == step ? other : row == other ? step : row;
    }
    order[id] = row;
}
