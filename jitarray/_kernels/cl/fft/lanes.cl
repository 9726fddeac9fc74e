{# WIDTH complex numbers, with the real and the imaginary parts in a vector each. WIDTH is 1 in
   the GPU family. Loads and stores take `count` numbers, or WIDTH if that is less. #}
{% include "number.cl" %}

{% set real = syntax.scalar_type(dtype) %}
#define WIDTH {{ width }}
typedef {{ syntax.vector(real, width) }} Lanes;
typedef struct { Lanes re, im; } Complex;
typedef union { Complex all; Real part[2][WIDTH]; } Spread;

#define INLINE static inline __attribute__((always_inline))
// Tells Intel's compiler not to vectorize across work-items, which takes most of a build's time.
#define VECTORIZED {{ "__attribute__((vec_type_hint(Lanes)))" if width > 1 else "" }}

INLINE Complex make(Lanes re, Lanes im) { Complex z; z.re = re; z.im = im; return z; }
INLINE Complex splat(Number a) { return make((Lanes)(a.x), (Lanes)(a.y)); }
INLINE Complex plus(Complex a, Complex b) { return make(a.re + b.re, a.im + b.im); }
INLINE Complex minus(Complex a, Complex b) { return make(a.re - b.re, a.im - b.im); }
INLINE Complex conjugated(Complex a) { return make(a.re, -a.im); }
// A negative factor for the imaginary part conjugates as well. Adding 0 keeps that from leaving -0.
INLINE Complex scaled(Complex a, Real re, Real im) { return make(a.re * re, fma(a.im, (Lanes)(im), (Lanes)(0))); }

INLINE Complex product(Complex a, Complex b)
{
    return make(fma(a.re, b.re, -a.im * b.im), fma(a.re, b.im, a.im * b.re));
}

INLINE Number lane(const Spread *z, int k) { return (Number)(z->part[0][k], z->part[1][k]); }
INLINE void set_lane(Spread *z, int k, Number a) { z->part[0][k] = a.x; z->part[1][k] = a.y; }

{% if width > 1 %}
{% set backwards = ".s" ~ "fedcba9876543210"[16 - width:] %}
INLINE Complex reversed(Complex z) { return make(z.re{{ backwards }}, z.im{{ backwards }}); }

INLINE Complex load_all(global const Number *at)
{
    const Lanes a = vload{{ width }}(0, (global const Real *)at), b = vload{{ width }}(1, (global const Real *)at);
    return make((Lanes)(a.even, b.even), (Lanes)(a.odd, b.odd));
}

INLINE void store_all(global Number *at, Complex z)
{
{% for half in range(2) %}
    vstore{{ width }}((Lanes)({% for k in range(half * width // 2, (half + 1) * width // 2) %}{{ syntax.lane("z.re", k) }}, {{ syntax.lane("z.im", k) }}{{ "" if loop.last else ", " }}{% endfor %}), {{ half }}, (global Real *)at);
{% endfor %}
}
{% else %}
INLINE Complex reversed(Complex z) { return z; }
INLINE Complex load_all(global const Number *at) { return splat(*at); }
INLINE void store_all(global Number *at, Complex z) { *at = (Number)(z.re, z.im); }
{% endif %}

// The lanes past `count` are zero.
INLINE Complex load(global const Number *at, long step, long count)
{
    if (count >= WIDTH && step == 1)
        return load_all(at);
    if (count >= WIDTH && step == -1)
        return reversed(load_all(at - (WIDTH - 1)));
    Spread z;
    z.all = splat((Number)0);
    for (int k = 0; k < min(count, (long)WIDTH); k++)
        set_lane(&z, k, at[k * step]);
    return z.all;
}

INLINE void store(global Number *at, long step, long count, Complex value)
{
    if (count >= WIDTH && step == 1) {
        store_all(at, value);
    } else if (count >= WIDTH && step == -1) {
        store_all(at - (WIDTH - 1), reversed(value));
    } else {
        Spread z;
        z.all = value;
        for (int k = 0; k < min(count, (long)WIDTH); k++)
            at[k * step] = lane(&z, k);
    }
}
