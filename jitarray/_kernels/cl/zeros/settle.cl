{# On a chessboard, every zero in the box that an element's distance spans is a nearest one. This
   moves each place along an axis to the first at which the remaining axes' `costs` reach one. #}
{% set cost = syntax.scalar_type(dtype) %}
kernel void settle(
    global const {{ cost }} *distances, global const {{ cost }} *costs, global int *places,
    const int length, const int inner, const long count)
{
    if (get_global_id(0) >= count)
        return;
    const int id = get_global_id(0), own = id / inner % length, line = places[id] - own * inner;
    int at = max(own - distances[id], ({{ cost }})0);
    while (at + 1 < length && costs[line + at * inner] > distances[id])
        at++;
    places[id] = line + at * inner;
}
