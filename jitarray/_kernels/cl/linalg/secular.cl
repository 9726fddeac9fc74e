{# What the kernels of one merge share. Include number.cl first.

   The merged eigenvalues, or squared singular values, are the roots x of the secular equation
   1 + sum(z[j]^2 / (p[j] - x)) = 0, where p[j] is pole j or, if `singular`, its square. A root is
   kept as its offset from the nearer pole, its origin, so that its distance from every pole is accurate. #}
typedef struct {
    // The power of two that scaled the poles.
    global Real *scale;
    global Real *poles, *z, *exact_z, *origins, *offsets, *cosines, *sines;
    // `slots` has the slot of each kept pole, in rising order, and then the deflated slots.
    // `counts` has the number of kept poles and of the rotations that deflation made.
    global int *counts, *slots, *order, *emptied, *filled;
} Merge;

static Merge merge_at(global Real *reals, global int *integers, long index, int size)
{
    Merge m;
    m.poles = reals + index * {{ rows }} * size;
{% for name in ["z", "exact_z", "origins", "offsets", "cosines", "sines", "scale"] %}
    m.{{ name }} = m.poles + {{ loop.index }} * size;
{% endfor %}
    m.counts = integers + index * {{ rows }} * size;
{% for name in ["slots", "order", "emptied", "filled"] %}
    m.{{ name }} = m.counts + {{ loop.index }} * size;
{% endfor %}
    return m;
}
