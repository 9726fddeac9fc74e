{# Packs 32 elements of a row into a word: x has a bit for each that is set, and y for each that
   starts a run. Where neighbours in a row aren't `joined`, each element is a run of its own. #}
kernel void pack(
    global const uchar *mask, const long offset, global uint2 *words, global int *counts,
    const int length, const int row_words, const int joined, const long count)
{
    if (get_global_id(0) >= count)
        return;
    const uint word = get_global_id(0), row = word / row_words;
    const int column = 32 * (word - row * row_words);
    global const uchar *own = mask + offset + (long)row * length + column;
    uint bits = 0;
    if (length - column >= 32) {
        // The product gathers the lowest bits of eight bytes in its top byte.
        for (int k = 0; k < 4; k++)
            bits |= (uint)(as_ulong(vload8(k, own)) * 0x0102040810204080UL >> 56) << 8 * k;
    } else {
        for (int k = 0; k < length - column; k++)
            bits |= (uint)own[k] << k;
    }
    const uint starts = joined ? bits & ~(bits << 1 | (column ? own[-1] : 0)) : bits;
    words[word] = (uint2)(bits, starts);
    counts[word] = popcount(starts);
}
