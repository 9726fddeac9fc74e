{# A tile of `capacity` numbers in local memory. #}
{% set bank_bits = 4 if dtype.itemsize == 8 else 3 %}
// Mixing the high bits into the low ones spreads power-of-two strides over the memory banks.
INLINE int slot(int at)
{
    return at ^ (({% for bit in range(bank_bits, (capacity - 1).bit_length(), bank_bits) %}at >> {{ bit }} ^ {% endfor %}0) & {{ 2 ** bank_bits - 1 }});
}

typedef local Number *Tile;
INLINE Complex fetch(Tile tile, int at) { return splat(tile[slot(at)]); }
INLINE void put(Tile tile, int at, Complex value) { tile[slot(at)] = (Number)(value.re, value.im); }
