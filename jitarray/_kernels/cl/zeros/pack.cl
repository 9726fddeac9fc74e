{# A word has a bit for each of 32 elements along an axis, set where the mask is 0. #}
kernel void pack(
    global const uchar *mask, const long offset, global uint *words,
    const int length, const long inner, const int line_words, const long count)
{
    if (get_global_id(0) >= count)
        return;
{% include "zeros/word.cl" %}
    uint bits = 0;
    for (int k = 0; k < size; k++)
        bits |= (uint)!mask[offset + first + k * inner] << k;
    words[word] = bits;
}
