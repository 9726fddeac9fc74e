{# Prepares a matrix A, which it may change, for the QR algorithm. It writes scale * B^-1 A B
   below B, if there are rows `above`. B is a permutation that isolates the eigenvalues which can
   be read off, times powers of two that even out the largest elements of each row and its column.
   A matrix that is not finite is marked and replaced by zeros. A work-group takes one matrix. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}

#define MAX_PASSES 64
// Leaves room for B's products with eigenvectors.
#define MIN_FACTOR (REAL_SMALLEST / REAL_EPSILON / REAL_EPSILON)
#define PLACED (-1)

// Orders the indices. Those in the returned range of `order` could not be isolated.
static int2 isolate(global const Number *a, int n, global int *order, local Number *scratch)
{
    // Non-zero elements off the diagonal, among the indices that have no place yet.
    global int *in_row = order + n, *in_column = order + 2 * n;
    EACH(i, 0, n) {
        int row = 0, column = 0;
        for (long k = 0; k < n; k++) {
            row += k != i && larger_part(a[(long)i * n + k]) != 0;
            column += k != i && larger_part(a[k * n + i]) != 0;
        }
        in_row[i] = row;
        in_column[i] = column;
    }
    int low = 0, high = n;
    for (long found = 0; found >= 0;) {
        // The last empty row, counted from n, or else the last empty column.
        Real best = -1;
        EACH(i, 0, n)
            best = fmax(best, (Real)(!in_row[i] ? n + i : !in_column[i] ? i : -1));
        found = group_max(best, scratch);
        const long k = found % n;
        const int place = found < 0 ? 0 : found >= n ? --high : low++;
        EACH(i, 0, found < 0 ? 0 : n) {
            if (i == k) {
                order[place] = i;
                in_row[i] = in_column[i] = PLACED;
            } else if (in_row[i] != PLACED) {
                in_row[i] -= larger_part(a[(long)i * n + k]) != 0;
                in_column[i] -= larger_part(a[k * n + i]) != 0;
            }
        }
    }
    SYNC();
    if (get_local_id(0) == 0)
        for (int i = 0, place = low; i < n; i++)
            if (in_row[i] != PLACED)
                order[place++] = i;
    SYNC();
    return (int2)(low, high);
}

// Rescales row and column k, and returns whether that was worth it. Going by the largest
// elements, the diagonal included, stops the scaling where it would only harm the eigenvectors.
static bool equalise(global Number *a, long n, long k, global Real *factors, local Number *scratch)
{
    const Real before = factors[k];
    Real row = 0, column = 0, factor = 1;
    EACH(i, 0, n) {
        row = fmax(row, larger_part(a[k * n + i]));
        column = fmax(column, larger_part(a[i * n + k]));
    }
    row = group_max(row, scratch);
    column = group_max(column, scratch);
    if (row > 0 && column > 0 && isfinite(row) && isfinite(column)) {
        const Real wanted = ldexp(before, (int)rint((log2(row) - log2(column)) / 2));
        factor = fmin(fmax(wanted, MIN_FACTOR), 1 / MIN_FACTOR) / before;
    }
    const bool worth = fmax(column * factor, row / factor) < 0.6f * fmax(column, row);
    SYNC();
    EACH(i, 0, worth ? n : 0) {
        if (i == k) {
            factors[k] = before * factor;
        } else {
            a[k * n + i] /= factor;
            a[i * n + k] *= factor;
        }
    }
    SYNC();
    return worth;
}

kernel void eig_balance(
    global Number *a, global int *order, global Real *factors, global Real *scales,
    global uchar *failed, global Number *h, const long ld, const int above, const int n)
{
    local Number scratch[GROUP];
    const long matrix = get_group_id(0);
    a += matrix * n * n;
    order += matrix * 3 * n;
    factors += matrix * n;
    h += matrix * n * ld + above;
    EACH(i, 0, n)
        factors[i] = 1;
    const int2 coupled = isolate(a, n, order, scratch);
    bool changed = true;
    for (int pass = 0; changed && pass < MAX_PASSES; pass++) {
        changed = false;
        for (int i = coupled.x; i < coupled.y; i++)
            changed |= equalise(a, n, order[i], factors, scratch);
    }

    Real largest = 0;
    for (long i = get_local_id(0); i < (long)n * n; i += GROUP) {
        const bool finite = isfinite(real_part(a[i])) && isfinite(imag_part(a[i]));
        largest = finite ? fmax(largest, larger_part(a[i])) : INFINITY;
    }
    largest = group_max(largest, scratch);
    const Real scale = unit_scale(largest);
    if (get_local_id(0) == 0) {
        scales[matrix] = scale;
        failed[matrix] = isinf(largest) ? 1 : 0;
    }
    for (int j = 0; j < n; j++) {
        EACH(i, 0, above)
            h[j * ld + i - above] = number(i == order[j] ? factors[i] : 0, 0);
        EACH(i, 0, n)
            h[j * ld + i] = isinf(largest) ? number(0, 0) : a[(long)order[i] * n + order[j]] * scale;
    }
}
