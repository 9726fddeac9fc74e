{# The inverse of each row's permutation. #}
kernel void invert(global const int *places, global int *orders, const int size, const long count)
{
    const long item = get_global_id(0);
    if (item < count) {
        const int at = item % size;
        orders[item - at + places[item]] = at;
    }
}
