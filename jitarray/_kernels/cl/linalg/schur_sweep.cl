{# Moves a chain of bulges through one window. One work-group runs it. #}
{% include "linalg/schur_bulges.cl" %}
{% include "linalg/schur_window.cl" %}

kernel void schur_sweep(
    global Number *h, const long offset, const long ld, global Number *window,
    const long window_ld, const int top, const int size, global const Pair *shifts,
    const int bulges, const int low, const int high, const int start, const int stop)
{
    local Mirror mirrors[MAX_BULGES];
    const Reach reach = {-size, size};
    h += offset;
    window += window_ld + size;
    open_window(window, window_ld, h, ld, top, size);
    chase(window, window_ld, low - top, high - top, reach, start - top, stop - top, bulges, shifts,
          mirrors);
    close_window(window, window_ld, h, ld, top, size);
}
