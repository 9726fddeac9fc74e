{# Factors the `columns` columns from `first` on, with row pivoting, a work-group to a matrix.
   In Crout's order each element is written once, when its turn comes. The panel is transposed into
   `scratch`, so that columns are contiguous. A finished row moves to `top` and leaves junk, which
   packs may run over. `pivots` gets U's diagonal, negated where rows were swapped. #}
{% include "linalg/solver_packs.cl" %}

#define PANEL {{ panel }}
// Items that share a row when transposing, so that both sides use whole memory sectors.
#define SHARE {{ [group, 4] | min }}
#define EACH_ELEMENT(i, j) \
    for (int i = get_local_id(0) / SHARE; i < rows; i += GROUP / SHARE) \
        for (int j = get_local_id(0) % SHARE; j < columns; j += SHARE)
#define PACK(c, j) packs[(long)(j) * pitch + (c)]
#define AT(i, j) ((global Number *)(packs + (long)(j) * pitch))[i]

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void lu_panel(
    global Number *a, const long a_batch, const long a_row, global Pack *scratch, const int pitch,
    global int *swaps, global Number *pivots, global uchar *failed,
    const int n, const int first, const int columns)
{
    local Number top[PANEL][PANEL + 1];
    local Real sizes[GROUP];
    local int places[GROUP];
    const long matrix = get_group_id(0);
    const int id = get_local_id(0), rows = n - first, end = PACKS(rows);
    global Pack *packs = scratch + matrix * PANEL * pitch;
    a += matrix * a_batch + first * (a_row + 1);

{% if width > 1 %}
    for (int j = 0; j < columns; j++)
        PACK(end - 1, j) = (Pack)0;
{% endif %}
    EACH_ELEMENT(i, j)
        AT(i, j) = a[i * a_row + j];
    SYNC();

    int singular = 0;
    for (int j = 0; j < columns; j++) {
        // Four sums at once hide the latency of loads. One past the end repeats the first.
        for (int c0 = j / WIDTH + id; c0 < end; c0 += 4 * GROUP) {
{% for r in range(1, 4) %}
            const int c{{ r }} = c0 + {{ r }} * GROUP < end ? c0 + {{ r }} * GROUP : c0;
{% endfor %}
            Pack sum0 = PACK(c0, j), sum1 = PACK(c1, j), sum2 = PACK(c2, j), sum3 = PACK(c3, j);
            #pragma unroll 4
            for (int k = 0; k < j; k++) {
{% for r in range(4) %}
                sum{{ r }} = pack_times_plus(-top[k][j], PACK(c{{ r }}, k), sum{{ r }});
{% endfor %}
            }
{% for r in range(4) %}
            PACK(c{{ r }}, j) = sum{{ r }};
{% endfor %}
        }
        SYNC();

        int best = j;
        Real largest = 0;
        EACH(i, j, rows) {
            const Real size = pivot_size(AT(i, j));
            if (size > largest) {
                best = i;
                largest = size;
            }
        }
        sizes[id] = largest;
        places[id] = best;
        SYNC();
        for (int gap = GROUP / 2; gap > 0; gap /= 2) {
            const int other = id + gap;
            if (id < gap && (sizes[other] > sizes[id] || (sizes[other] == sizes[id] && places[other] < places[id]))) {
                sizes[id] = sizes[other];
                places[id] = places[other];
            }
            SYNC();
        }
        best = places[0];
        largest = sizes[0];
        singular |= largest == 0;

        EACH(k, 0, columns) {
            top[j][k] = AT(best, k);
            AT(best, k) = AT(j, k);
        }
        SYNC();

        const Number pivot = top[j][j];
        if (id == 0) {
            swaps[matrix * n + first + j] = first + best;
            pivots[matrix * (n + 1) + first + j] = best == j ? pivot : -pivot;
        }
        EACH(c, (j + 1) / WIDTH, largest == 0 ? 0 : end)
            PACK(c, j) = pack_over(PACK(c, j), pivot);
        EACH(c, j + 1, columns) {
            Number sum = top[j][c];
            for (int k = 0; k < j; k++)
                sum = times_plus(-top[j][k], top[k][c], sum);
            top[j][c] = sum;
        }
        SYNC();
    }

    EACH_ELEMENT(i, j)
        a[i * a_row + j] = i < columns ? top[i][j] : AT(i, j);
    if (id == 0 && (singular || first == 0))
        failed[matrix] = singular;
}
