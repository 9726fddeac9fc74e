{# Transforms the 2^shift interleaved lines of a tile in place, by decimation in frequency, which
   leaves each in digit-reversed order. The includer defines Tile, fetch and put. #}
{% from "fft/butterfly.cl" import transform %}
#define GROUP {{ group }}

// Division by multiplication, exact while dividend * divisor < 2^31.
INLINE uint reciprocal(uint divisor) { return 0x80000000u / divisor + 1; }
INLINE int quotient(int dividend, uint inverse) { return (ulong)(uint)dividend * inverse >> 31; }

INLINE void transform_tile(Tile tile, int length, int shift, ulong radices, global const Number *roots)
{
    for (int span = length; radices; radices >>= {{ radix_bits }}) {
        const int radix = radices & {{ 2 ** radix_bits - 1 }};
        span /= radix;
        const int step = span << shift, count = length / radix << shift;
        const uint inverse = reciprocal(span);
        switch (radix) {
{% for butterfly in butterflies %}
        case {{ butterfly.radix }}:
            for (int b = {{ "get_local_id(0)" if group > 1 else 0 }}; b < count; b += GROUP) {
                const int block = quotient(b >> shift, inverse);
                const int first = b + block * {{ butterfly.radix - 1 }} * step;
{% for j in range(butterfly.radix) %}
                const Complex x{{ j }} = fetch(tile, first + {{ j }} * step);
{% endfor %}
{{ transform(butterfly, "((b >> shift) - block * span)") }}
{% for k in range(butterfly.radix) %}
                put(tile, first + {{ k }} * step, y{{ k }});
{% endfor %}
            }
            break;
{% endfor %}
        }
        roots += (radix - 1) * span;
{% if group > 1 %}
        barrier(CLK_LOCAL_MEM_FENCE);
{% endif %}
    }
}
