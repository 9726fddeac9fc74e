{# A CPU's tile, with one line in each lane, and what fills and transforms it. Include lanes.cl
   first. #}
typedef {{ "global " if slot_bytes }}Spread *Tile;
INLINE Complex fetch(Tile tile, int at) { return tile[at].all; }
INLINE void put(Tile tile, int at, Complex value) { tile[at].all = value; }

{% include "fft/stages.cl" %}

{% set rounds = width.bit_length() - 1 %}
INLINE void transpose(Lanes *square)
{
{% for k in range(width) %}
    const Lanes v0_{{ k }} = square[{{ k }}];
{% endfor %}
{% for round in range(rounds) %}
{% for k in range(width) %}
{% set half, pair = "even" if 2 * k < width else "odd", 2 * k % width %}
    const Lanes v{{ round + 1 }}_{{ k }} = (Lanes)(v{{ round }}_{{ pair }}.{{ half }}, v{{ round }}_{{ pair + 1 }}.{{ half }});
{% endfor %}
{% endfor %}
{% for k in range(width) %}
    square[{{ k }}] = v{{ rounds }}_{{ k }};
{% endfor %}
}

// A CPU's own prefetcher follows neither long strides nor many rows at once.
INLINE void fetch_ahead(global const Number *at)
{
{% if prefetch %}
{% for byte in range(0, width * dtype.itemsize, 64) %}
    __builtin_prefetch((global const char *)at + {{ byte }});
{% endfor %}
{% endif %}
}
#define AHEAD 4
