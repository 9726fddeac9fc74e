{# Widens each label's box where a run of it starts or ends. A box has the least index along each
   axis and the least negated one, last axis first. A work-item takes a stretch of a row. #}
kernel void boxes(
    global const int *labels, const long offset, global int *boxes, const int most,
    global const long *sizes, const int axes, const int stretch, const long row_items, const long count)
{
    if (get_global_id(0) >= count)
        return;
    const long row = get_global_id(0) / row_items;
    const int length = sizes[0], start = (get_global_id(0) - row * row_items) * stretch;
    const int stop = start + min(stretch, length - start);
    labels += offset + row * length;
    int before = start ? labels[start - 1] : 0;
    // The end of the row is one more change of label.
    for (int at = start; at < stop + (stop == length); at++) {
        const int label = at < length ? labels[at] : 0;
        if (label == before)
            continue;
        if (before > 0 && before <= most)
            atomic_min(boxes + 2L * axes * (before - 1) + 1, 1 - at);
        before = label;
        if (label <= 0 || label > most)
            continue;
        global int *box = boxes + 2L * axes * (label - 1);
        atomic_min(box, at);
        long rest = row;
        for (int k = 1; k < axes; k++) {
            const int index = k + 1 < axes ? rest % sizes[k] : rest;
            rest = k + 1 < axes ? rest / sizes[k] : 0;
            atomic_min(box + 2 * k, index);
            atomic_min(box + 2 * k + 1, -index);
        }
    }
}
