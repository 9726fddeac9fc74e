{# Copies matrices into panels of blocks, padded with zeros. A work-group takes a row of blocks, of
   a Hermitian matrix only as far as the diagonal. #}
{% include "number.cl" %}
#define SIDE {{ side }}

kernel void band_pack(
    global const Number *a, const long offset, const long next, const long down, const long across,
    global Number *panels, const int m, const int n, const long pitch)
{
    const int height = (m + SIDE - 1) / SIDE, count = (n + SIDE - 1) / SIDE;
    const long matrix = get_group_id(0) / height, row = get_group_id(0) % height;
    a += offset + matrix * next;
    for (long panel = 0; panel < {{ "count" if singular else "row + 1" }}; panel++) {
        global Number *target = panels + (matrix * count + panel) * pitch + row * SIDE * SIDE;
        for (long i = row * SIDE; i < (row + 1) * SIDE; i++)
            for (long j = panel * SIDE; j < (panel + 1) * SIDE; j++)
                *target++ = i < m && j < n ? a[i * down + j * across] : number(0, 0);
    }
}
