{# The factors w^(p k) between two passes, where w is a root of unity and k < length. A table
   has 2^bits fine rows, which hold w^(p k) - 1, and then a coarse row for every 2^bits of p. #}
typedef struct { global const Number *fine, *coarse; } Twiddles;

INLINE Twiddles twiddles_of(global const Number *table, int bits, long length, long p)
{
    Twiddles rows;
    rows.fine = table + (p & ((1 << bits) - 1)) * length;
    rows.coarse = table + ((1 << bits) + (p >> bits)) * length;
    return rows;
}

INLINE Number twiddle(Twiddles rows, long k)
{
    const Number coarse = rows.coarse[k];
    return coarse + times(coarse, rows.fine[k]);
}

// Those for k, k + 1, and so on.
INLINE Complex twiddles_from(Twiddles rows, long k, long count)
{
    const Complex coarse = load(rows.coarse + k, 1, count);
    return plus(coarse, product(coarse, load(rows.fine + k, 1, count)));
}
