{# One pass of a radix sort. A work-group orders its tile in local memory first, so that the
   elements of each digit are written together. `ends` is the running sum of count.cl's counts. #}
{% include "radix/key.cl" %}
{% include "radix/rank.cl" %}

kernel void radix_move(
    global const Bits *input, const long offset, global Bits *output,
{% if with_places %}
    global const uint *input_places, global uint *output_places, const int first, const int wide,
{% endif %}
    global const uint *ends, const long length, const int tiles, const int span, const ulong flip, const int shift)
{
    local Key staged[TILE];
    local ushort seen[TEAMS * 256];
    local uint scratch[PREFIX_SCRATCH], moves[256];
    const int id = get_local_id(0);
    const uint row = (uint)get_group_id(0) / tiles, tile = (uint)get_group_id(0) % tiles;
    const int size = min(length - tile * TILE, (long)TILE);
    const long row_start = row * length, start = row_start + tile * TILE;
    input += offset + start;
    output += row_start;

    Key values[ROUNDS];
    uint ranks[ROUNDS];
    EACH_ROUND(k)
        values[k] = held_at(k) < size ? input[held_at(k)] : 0;
    const uint target = id || tile ? ends[(row * 256L + id) * tiles + tile - 1] : 0;
    // The places past the end take the last digit, and so stay at the end.
    EACH_ROUND(k)
        ranks[k] = held_at(k) < size ? digit_of(values[k], flip, shift) : 255;
    moves[id] = target - rank_digits(ranks, seen, (local uint *)staged, scratch);
    EACH_ROUND(k)
        staged[ranks[k]] = values[k];
{% if with_places %}
    uint places[ROUNDS], targets[ROUNDS];
    input_places += start;
    EACH_ROUND(k)
        places[k] = first || held_at(k) >= size ? tile * TILE + held_at(k) : input_places[held_at(k)];
{% endif %}
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROUND(k) {
        const int at = k * 256 + id;
        const Key value = staged[at];
        const uint to = moves[digit_of(value, flip, shift)] + at;
        if (at < size)
            output[to] = value;
{% if with_places %}
        targets[k] = to;
{% endif %}
    }
{% if with_places %}
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROUND(k)
        staged[ranks[k]] = places[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROUND(k)
        if (k * 256 + id < size)
            put_place(output_places, row_start + targets[k], staged[k * 256 + id], wide);
{% endif %}
}
