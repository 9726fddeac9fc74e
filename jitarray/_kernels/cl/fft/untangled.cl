{# The step of untangle.cl without its halving, for the cosine transforms. #}
INLINE void untangle(Complex *low, Complex *high, Complex turn)
{
    const Complex even = plus(*low, conjugated(*high)), odd = product(minus(*low, conjugated(*high)), turn);
    *low = plus(even, odd);
    *high = conjugated(minus(even, odd));
}
