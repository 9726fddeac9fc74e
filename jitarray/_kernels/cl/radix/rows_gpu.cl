{# A whole radix sort of the rows that fit in one tile. They are sorted as one, and a last pass on
   the row's number, of which there are at most 256, parts them again. #}
{% include "radix/key.cl" %}
{% include "radix/rank.cl" %}

kernel void radix_rows(
    global const Bits *input, const long offset, global Bits *output, global uint *output_places,
    const int with_places, const int wide, const long rows, const int length,
    const int rows_per_group, const ulong flip, const int passes)
{
    local Key staged[TILE];
    local ushort staged_places[TILE], seen[TEAMS * 256];
    local uint scratch[PREFIX_SCRATCH];
    const long first_row = get_group_id(0) * rows_per_group, start = first_row * length;
    const int size = min(rows - first_row, (long)rows_per_group) * length;

    Key values[ROUNDS];
    uint places[ROUNDS], ranks[ROUNDS];
    EACH_ROUND(k) {
        const uint at = held_at(k);
        values[k] = at < size ? input[offset + start + at] : 0;
        places[k] = at;
    }
    for (int pass = 0; pass < passes + (size > length); pass++) {
        EACH_ROUND(k) {
            const uint digit = pass < passes ? digit_of(values[k], flip, 8 * pass) : places[k] / length;
            ranks[k] = held_at(k) < size ? digit : 255;
        }
        rank_digits(ranks, seen, (local uint *)staged, scratch);
        EACH_ROUND(k) {
            staged[ranks[k]] = values[k];
            staged_places[ranks[k]] = places[k];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_ROUND(k) {
            values[k] = staged[held_at(k)];
            places[k] = staged_places[held_at(k)];
        }
    }
    EACH_ROUND(k) {
        if (held_at(k) < size) {
            output[start + held_at(k)] = values[k];
            if (with_places)
                put_place(output_places, start + held_at(k), places[k] % length, wide);
        }
    }
}
