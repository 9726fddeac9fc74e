{# A window is a copy of a diagonal block of a large matrix, below the transformation that has been
   applied to it. The column before the block comes along, as column -1. #}

static void open_window(
    global Number *window, long window_ld, global const Number *h, long ld, int top, int size)
{
    EACH(place, 0, size * (size + 1)) {
        const int i = place % size, j = place / size - 1;
        window[j * window_ld + i - size] = number(i == j ? 1 : 0, 0);
        window[j * window_ld + i] = top + j >= 0 ? AT(top + i, top + j) : number(0, 0);
    }
    SYNC();
}

static void close_window(
    global const Number *window, long window_ld, global Number *h, long ld, int top, int size)
{
    EACH(place, top ? 0 : size, size * (size + 1)) {
        const int i = place % size, j = place / size - 1;
        AT(top + i, top + j) = window[j * window_ld + i];
    }
    SYNC();
}
