{# Stores a warp's `sums`. An item's first is in row y and column x + 2 * member of the tile. #}
{% set pair = syntax.scalar_type(dtype) ~ "2" %}
#define EACH_SUM UNROLLED(i, DOWN) UNROLLED(j, ACROSS) UNROLLED(e, 2)
    c += y * c_row + x + 2 * member;
    const int rows_left = height - y, columns_left = breadth - x - 2 * member;
#define INSIDE (8 * i < rows_left && 8 * j + e < columns_left)
#define RESULT c[8 * i * c_row + 8 * j + e]
    // All loads come before any store, or each would wait for the one before.
    if (subtract)
        EACH_SUM sums[i][j][e] = (INSIDE ? RESULT : 0) - sums[i][j][e];
    // Pairs are stored as one where they are all aligned and whole.
    if (((size_t)c / sizeof(T) | c_row | columns_left) & 1) {
        EACH_SUM if (INSIDE)
            RESULT = sums[i][j][e];
    } else {
        EACH_SUM if (INSIDE && e == 0)
            *(global {{ pair }} *)&RESULT = ({{ pair }})((T)sums[i][j][0], (T)sums[i][j][1]);
    }
