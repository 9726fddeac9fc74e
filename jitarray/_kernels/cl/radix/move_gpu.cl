{# One pass of a radix sort. A work-group orders its tile in local memory first, so that the
   elements of each digit are written together. `ends` is the running sum of count.cl's counts.
   A pass that `sweeps` has only totals.cl's totals, and looks back for the rest. #}
{% include "radix/key.cl" %}
{% include "radix/rank.cl" %}
{% if sweeps %}
{% include "radix/look_back.cl" %}
{% endif %}

kernel void radix_move(
    global const Bits *input, const long offset, global Bits *output,
{% if with_places %}
    global const uint *input_places, global uint *output_places, const int first, const int wide,
{% endif %}
{% if sweeps %}
    global uint *ledger, const int passes, const long notes_at,
{% else %}
    global const uint *ends,
{% endif %}
    const long length, const int tiles, const int span, const ulong flip, const int shift)
{
    local Key staged[TILE];
    local ushort seen[TEAMS * 256];
    local uint scratch[PREFIX_SCRATCH], moves[256];
    const int id = get_local_id(0), pass = shift / 8;
{% if sweeps %}
    local uint *counts = moves;
    counts[id] = 0;
    const uint number = next_tile(ledger + pass, scratch);
{% else %}
    const uint number = get_group_id(0);
{% endif %}
    const uint row = number / tiles, tile = number % tiles;
    const int size = min(length - tile * TILE, (long)TILE);
    const long row_start = row * length, start = row_start + tile * TILE + held_at(0);
    input += offset + start;
    output += row_start;

    Key values[ROUNDS];
    uint ranks[ROUNDS];
    if (size == TILE) {
        EACH_ROUND(k)
            values[k] = input[32 * k];
    } else {
        // The places past the end take the last key, and so stay at the end.
        EACH_ROUND(k)
            values[k] = held_at(k) < size ? input[32 * k] : {{ "(Bits)-1" if dtype.kind == "f" else "~flip" }};
    }
    EACH_ROUND(k)
        ranks[k] = digit_of(values[k], flip, shift);
{% if sweeps %}
    // Ranking would give these counts too, but later tiles would have to wait for it.
    EACH_ROUND(k)
        atomic_add(counts + ranks[k], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint count = counts[id];
    volatile global uint *note = ledger + notes_at + number * 256L + id;
    if (tile)
        *note = fresh_in(pass) | count;
{% else %}
    const uint target = id || tile ? ends[(row * 256L + id) * tiles + tile - 1] : 0;
{% endif %}
    const uint staged_at = rank_digits(ranks, seen, (local uint *)staged, scratch);
    EACH_ROUND(k)
        staged[ranks[k]] = values[k];
{% if with_places %}
    uint places[ROUNDS];
    input_places += start;
    EACH_ROUND(k)
        places[k] = first || held_at(k) >= size ? tile * TILE + held_at(k) : input_places[32 * k];
{% endif %}
{% if sweeps %}
    global const uint *totals = ledger + (1 + (long)row * passes + pass) * 256;
    const uint target = tile ? look_back(note, tile, pass) : sum_before(totals[id], scratch);
    *note = fresh_in(pass) | SETTLED | (target + count);
{% endif %}
    moves[id] = target - staged_at;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint targets[ROUNDS];
    EACH_ROUND(k) {
        const int at = k * 256 + id;
        const Key value = staged[at];
        targets[k] = moves[digit_of(value, flip, shift)] + at;
        if (at < size)
            output[targets[k]] = value;
    }
{% if with_places %}
    local uint *staged_places = (local uint *)staged;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROUND(k)
        staged_places[ranks[k]] = places[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROUND(k)
        if (k * 256 + id < size)
            put_place(output_places, row_start + targets[k], staged_places[k * 256 + id], wide);
{% endif %}
}
