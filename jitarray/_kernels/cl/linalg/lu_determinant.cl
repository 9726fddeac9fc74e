{# Multiplies each matrix's n pivots, and undoes the scale that follows them. The exponent is kept
   apart, so only the result can overflow. #}
{% include "number.cl" %}

static Number shifted(Number a, int exponent)
{
    return number(ldexp(real_part(a), exponent), ldexp(imag_part(a), exponent));
}

static Number normalised(Number a, int *exponent)
{
    const Real size = fmax(fabs(real_part(a)), fabs(imag_part(a)));
    const int shift = isfinite(size) && size > 0 ? ilogb(size) : 0;
    *exponent += shift;
    return shifted(a, -shift);
}

kernel void lu_determinant(
    global const Number *pivots, global Number *determinants, global Number *signs,
    global Real *logarithms, const int n, const long items)
{
    const long id = get_global_id(0);
    if (id >= items)
        return;
    pivots += id * (n + 1);
    Number mantissa = number(1, 0);
    int exponent = -n * ilogb(real_part(pivots[n])), singular = 0;
    for (int j = 0; j < n; j++) {
        const Number pivot = pivots[j];
        singular |= taxicab(pivot) == 0;
        mantissa = normalised(times(mantissa, normalised(pivot, &exponent)), &exponent);
    }
{% if dtype.kind == "c" %}
    const Number sign = mantissa / modulus(mantissa);
{% else %}
    const Number sign = mantissa < 0 ? -1 : 1;
{% endif %}
    // Near 1, the logarithms of the mantissa and of the power would cancel.
    const int kept = clamp(exponent, -64, 64);
    const Real log_two = M_LN2{{ "_F" if syntax.scalar_type(dtype) == "float" else "" }};
    const Real logarithm = fma((Real)(exponent - kept), log_two, log(ldexp(modulus(mantissa), kept)));
    determinants[id] = singular ? number(0, 0) : shifted(mantissa, clamp(exponent, -4096, 4096));
    signs[id] = singular ? number(0, 0) : sign;
    logarithms[id] = singular ? (Real)-INFINITY : logarithm;
}
