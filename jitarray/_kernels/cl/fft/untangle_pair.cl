{# What untangle.cl does to places k and middle - k. #}
INLINE void untangle_pair(Complex *low, Complex *high, Complex turn, Real factor, Real sign)
{
    const Complex a = scaled(*low, factor, factor), b = scaled(*high, factor, -factor);
    const Complex even = plus(a, b), odd = product(minus(a, b), scaled(turn, 1, sign));
    *low = plus(even, odd);
    *high = conjugated(minus(even, odd));
}
