{# A work-item's word, and its elements. Items lie side by side across lines, and words along them. #}
    const long rest = get_global_id(0) / inner, across = get_global_id(0) - rest * inner;
    const long outer = rest / line_words;
    const int place = rest - outer * line_words, start = 32 * place, size = min(32, length - start);
    const long word = (outer * inner + across) * line_words + place;
    const long first = (outer * length + start) * inner + across;
