{# Runs a command's steps on the `n` elements from the `i`th. #}
int place[{{ max_rank }}];
place[0] = i;
#pragma unroll 1
for (int axis = rank - 1; axis > 0; axis--) {
    const int outer = place[0] / (int)sizes[axis];
    place[axis] = place[0] - outer * (int)sizes[axis];
    place[0] = outer;
}
for (local const long *word = sizes + rank; word < last;) {
    const long step = *word++;
    const int code = step & 0xffff, c = step >> 40 & 0xff, buffer = step >> 48 & 0xff, stored = step >> 56;
    {{ lanes }} *target = registers[step >> 16 & 0xff];
    {{ lanes }} *x = registers[step >> 24 & 0xff], *y = registers[step >> 32 & 0xff];
    switch (code) {
    case DO_VALUE: {
        const long bits = *word++;
        {{ each_vector }}
            target[v] = bits;
        break;
    }
    case DO_FETCH:
    case DO_STORE:
    case DO_ADDRESS:
        // Stale bits in the lanes past the end could be subnormal, and so slow.
        if (code != DO_STORE)
            target[(n - 1) / {{ width }}] = 0;
        walk(code, buffers[buffer], stored, (long *)(code == DO_STORE ? x : target), n,
             word + 1, sizes, c ? 0 : rank, place, word[0] + (c ? i * word[rank] : 0), word[rank]);
        word += 1 + rank;
        break;
    case DO_GATHER:
    case DO_SCATTER:
        if (code == DO_GATHER)
            target[(n - 1) / {{ width }}] = 0;
#pragma unroll 1
        for (int k = 0; k < n; k++) {
            const long address = ((long *)y)[k];
            if (code == DO_GATHER)
                ((long *)target)[k] = fetch(buffers[buffer], stored, word[0] + word[1] * address);
            else if (address >= 0)
                store(buffers[buffer], stored, word[0] + word[1] * address, ((long *)x)[k]);
        }
        word += 2;
        break;
    case DO_FOLD:
#pragma unroll 1
        for (int k = 0; k < n; k += count) {
            const State next = fold(e, (long *)x + k, (long *)y + k, c, min(n, count), apart ? i - low : 0);
            if (apart)
                state = merge(e, state, next);
            else
                finish(e, next, count, buffers[e->buffer], (i + k) / count);
        }
        break;
{% for code, statement in cases.commonest.items() %}
    case {{ code }}:
        {{ each_vector }} {
            {{ lanes }} a = x[v], b = y[v], r;
            {{ statement }}
            target[v] = r;
        }
        break;
{% endfor %}
{% if cases.complex %}
{% set beyond = registers * (strip // width + (strip > width)) %}
    {% for code in cases.complex %}case {{ code }}: {% endfor %}{
        {{ each_vector }} {
            {{ lanes }} a = x[v], b = y[v], ai = x[v + {{ beyond }}], bi = y[v + {{ beyond }}], r = 0, ri = 0;
            switch (code) {
{% for code, statement in cases.complex.items() %}
            case {{ code }}: {{ statement }} break;
{% endfor %}
            }
            target[v] = r;
            target[v + {{ beyond }}] = ri;
        }
        break;
    }
{% endif %}
    default: {
        {{ each_vector }} {
            {{ lanes }} a = x[v], b = y[v], r = 0;
            switch (code) {
            case DO_SELECT: r = registers[c][v] != 0 ? a : b; break;
            case DO_WRAP_SIGNED: r = as_{{ lanes }}(as_u{{ lanes }}(a) << buffer) >> buffer; break;
            case DO_WRAP_UNSIGNED: r = as_{{ lanes }}(as_u{{ lanes }}(a) << buffer >> buffer); break;
{% for code, statement in cases.real.items() %}
            case {{ code }}: {{ statement }} break;
{% endfor %}
            }
            target[v] = r;
        }
    }
    }
}
