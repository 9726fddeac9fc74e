{# Unsigned keys in the order of the values, with -0 before 0 and every NaN at TOP. #}
{% set bits = 8 * dtype.itemsize %}
{% set key = "ulong" if bits == 64 else "uint" %}
typedef {{ {8: "uchar", 16: "ushort", 32: "uint", 64: "ulong"}[bits] }} Bits;
typedef {{ key }} Key;
typedef {{ key }}16 Keys;
#define TOP ((Key){{ 2 ** bits - 1 }}UL)
#define SIGN ((Key){{ 0 if dtype.kind in "bu" else 2 ** (bits - 1) }}UL)

{% for type, name in [("Key", "key_of"), ("Keys", "keys_from")] %}
static {{ type }} {{ name }}({{ type }} bits)
{
{% if dtype.kind == "f" %}
    const Key infinity = {{ {16: "0x7c00", 32: "0x7f800000", 64: "0x7ff0000000000000"}[bits] }};
    const {{ type }} nan = -((infinity - (bits & ~SIGN)) >> {{ 63 if bits == 64 else 31 }});
    return ((bits ^ (-(bits >> {{ bits - 1 }}) | SIGN)) | nan) & TOP;
{% else %}
    return bits ^ SIGN;
{% endif %}
}

{% endfor %}
static Keys keys_at(global const Bits *values)
{
    return keys_from(convert_{{ key }}16(vload16(0, values)));
}

static Bits value_of(Key key)
{
    return {{ "key & SIGN ? key ^ SIGN : ~key" if dtype.kind == "f" else "key ^ SIGN" }};
}
