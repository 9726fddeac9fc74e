{# Scratch memory that is too large for a thread's stack: see _runtime/workspace.py. A work-item
   holds one slot while it runs, and reads only what it has written there. #}
{% set parameters = ", global uchar *restrict workspace, global int16 *taken, const uint slots" %}

{% macro take(type, name, slot_bytes) %}
    // Starting from its stack's address, a thread mostly gets the slot that is still in its cache.
    uint slot;
    slot = ((uint)((size_t)&slot >> 16) * 0x9e3779b9u >> 16) % slots;
    while (atomic_xchg((global int *)(taken + slot), 1))
        slot = slot + 1 < slots ? slot + 1 : 0;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    global {{ type }} *{{ name }} = (global {{ type }} *)(workspace + slot * {{ slot_bytes }}L);
{%- endmacro %}

{% macro leave() %}
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_xchg((global int *)(taken + slot), 0);
{%- endmacro %}
