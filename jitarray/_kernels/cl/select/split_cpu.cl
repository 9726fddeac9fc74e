{# A stable partition of a tile around its row's pivots, which ascend. An element's side is how many
   of them it reaches, plus how many it passes. The first launch counts, into a table of rows x sides
   x tiles. The second gets that table's running sums, and moves the elements or writes their places. #}
{% include "select/key.cl" %}
{% set signed = "long" if dtype.itemsize == 8 else "int" %}

kernel void select_split(
    global const Bits *input, const long offset, global const Bits *pivots, global uint *table,
    global {{ "long" if with_places else "Bits" }} *output,
    const long length, const int tile, const int tiles, const int ranks, const int moves)
{
    const long row = get_global_id(0) / tiles, part = get_global_id(0) % tiles, start = part * tile;
    const int size = min(length - start, (long)tile), sides = 2 * ranks + 1;
    input += offset + row * length + start;
    output += row * length;
    table += row * sides * tiles + part;
    // Several ranks may have one value, which must count as one pivot.
    Key keys[{{ most_ranks }}];
    int count = 0;
    for (int j = 0; j < ranks; j++) {
        keys[count] = key_of(pivots[row * ranks + j]);
        count += !count || keys[count] != keys[count - 1];
    }
    if (!moves) {
        uint left = size;
        for (long j = 0; j < count; j++) {
            const Key pivot = keys[j];
            {{ signed }}16 reach = 0, pass = 0;
            int k = 0;
            for (; k + 16 <= size; k += 16) {
{% if prefetch %}
                __builtin_prefetch(input + k + 512);
                __builtin_prefetch(input + k + 520);
{% endif %}
                const Keys own = keys_at(input + k);
                reach -= own >= pivot;
                pass -= own > pivot;
            }
{% for gap in (8, 4, 2, 1) %}
            reach += {{ syntax.rotate("reach", 16, gap) }};
            pass += {{ syntax.rotate("pass", 16, gap) }};
{% endfor %}
            uint reached = reach.s0, passed = pass.s0;
            for (; k < size; k++) {
                reached += key_of(input[k]) >= pivot;
                passed += key_of(input[k]) > pivot;
            }
            table[2 * j * tiles] = left - reached;
            table[(2 * j + 1) * tiles] = reached - passed;
            left = passed;
        }
        for (long side = 2 * count; side < sides; side++)
            table[side * tiles] = side == 2 * count ? left : 0;
        return;
    }

    int next[2 * {{ most_ranks }} + 1];
    for (long side = 0; side < sides; side++)
        next[side] = side || part ? table[side * tiles - 1] : 0;
#define MOVED(k) {{ "start + (k)" if with_places else "input[k]" }}
    int k = 0;
    for (; k + 16 <= size; k += 16) {
{% if prefetch %}
        __builtin_prefetch(input + k + 512);
        __builtin_prefetch(input + k + 520);
{% endif %}
        const Keys own = keys_at(input + k);
        {{ signed }}16 wide = 0;
        for (int j = 0; j < count; j++)
            wide -= (own >= keys[j]) + (own > keys[j]);
        const int16 side = convert_int16(wide);
        const ulong2 others = as_ulong2(convert_char16(side != side.s0));
        if (!(others.x | others.y)) {
{% if with_places %}
            vstore16({{ syntax.lane_numbers("long", 16) }} + (start + k), 0, output + next[side.s0]);
{% else %}
            vstore16(vload16(0, input + k), 0, output + next[side.s0]);
{% endif %}
            next[side.s0] += 16;
            continue;
        }
        volatile union { int16 all; int each[16]; } lanes;
        const ulong2 ties = as_ulong2(convert_char16(side & 1));
        if (count == 1 && !(ties.x | ties.y)) {
            // With two sides, a running sum gives all the places at once. A product makes it by bytes.
            const ulong2 greater = as_ulong2(convert_char16(side >> 1));
            const ulong ones = 0x0101010101010101UL, front = greater.x * ones;
            const ulong back = (greater.y + (front >> 56)) * ones;
            const int16 sums = convert_int16(as_char16((ulong2)(front, back)));
            const int16 lesser = {{ syntax.lane_numbers("int", 16) }} - sums;
            lanes.all = side > 0 ? sums + (next[2] - 1) : lesser + next[0];
            next[0] += 16 - (back >> 56);
            next[2] += back >> 56;
#pragma unroll
            for (int j = 0; j < 16; j++)
                output[lanes.each[j]] = MOVED(k + j);
            continue;
        }
        lanes.all = side;
#pragma unroll
        for (int j = 0; j < 16; j++)
            output[next[lanes.each[j]]++] = MOVED(k + j);
    }
    for (; k < size; k++) {
        const Key own = key_of(input[k]);
        int side = 0;
        for (int j = 0; j < count; j++)
            side += (own >= keys[j]) + (own > keys[j]);
        output[next[side]++] = MOVED(k);
    }
}
