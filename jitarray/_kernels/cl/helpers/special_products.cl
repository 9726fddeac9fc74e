// Every device with 64-bit floats has a fused multiply-add. Rusticl, which has neither, emulates
// it with so much code that one polynomial takes minutes to build.

// a b + c, which may round once or twice.
static T mul_add(T a, T b, T c)
{
#ifdef cl_khr_fp64
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

// What rounding takes from a b.
static T product_error(T a, T b)
{
#ifdef cl_khr_fp64
    return fma(a, b, -(a * b));
#else
    // Halves of 12 bits multiply exactly.
    T a_high = as_T(as_MASK(a) & (MASK)-4096), a_low = a - a_high;
    T b_high = as_T(as_MASK(b) & (MASK)-4096), b_low = b - b_high;
    return ((a_high * b_high - a * b) + a_high * b_low + a_low * b_high) + a_low * b_low;
#endif
}
