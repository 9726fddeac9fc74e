{# Unsigned keys in the order of order.cl. Elements move as their own bits, and each pass makes
   their keys anew. `flip` reverses the order, or moves an integer's sign. #}
{% set bits = 8 * dtype.itemsize %}
{% set key = "ulong" if bits == 64 else "uint" %}
{% set element = {8: "uchar", 16: "ushort", 32: "uint", 64: "ulong"}[bits] %}
typedef {{ element }} Bits;
typedef {{ element }}16 Bits16;
typedef {{ key }} Key;
typedef {{ key }}16 Keys;

{% for type, name in [("Key", "key_of"), ("Keys", "keys_from")] %}
static {{ type }} {{ name }}({{ type }} bits, Key flip)
{
{% if dtype.kind == "f" %}
    const Key sign = (Key)1 << {{ bits - 1 }};
    const Key infinity = {{ {16: "0x7c00", 32: "0x7f800000", 64: "0x7ff0000000000000"}[bits] }};
    // By masks, since a CPU would mispredict a branch on the sign.
    const {{ type }} size = bits & ~sign, negative = -(bits >> {{ bits - 1 }});
    const {{ type }} nan = -((infinity - size) >> {{ 63 if bits == 64 else 31 }});
    return ((sign + ((size ^ negative) - negative)) ^ flip) | nan;
{% else %}
    return bits ^ flip;
{% endif %}
}

{% endfor %}
static Keys keys_of(global const Bits *values, Key flip)
{
    return keys_from(convert_{{ key }}16(vload16(0, values)), flip);
}

static uint digit_of(Key bits, Key flip, int shift)
{
{% if dtype.kind == "f" and bits >= 32 %}
    // The same key by choices, which take a GPU fewer steps.
    const Key sign = (Key)1 << {{ bits - 1 }}, key = (bits & sign ? -bits : bits | sign) ^ flip;
    return isnan(as_{{ syntax.scalar_type(dtype) }}(bits)) ? 255 : (uint)(key >> shift) & 255;
{% else %}
    return (uint)(key_of(bits, flip) >> shift) & 255;
{% endif %}
}

// Places have 32 bits between passes, and may have 64 in the result.
static void put_place(global uint *places, long at, uint place, int wide)
{
    if (wide)
        ((global long *)places)[at] = place;
    else
        places[at] = place;
}
