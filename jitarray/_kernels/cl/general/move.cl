{# Moves elements between a buffer and a register of the general kernel. #}
static long fetch(global const uchar *buffer, int stored, long at)
{
    switch (stored) {
{% for type in names.stored[:-1] %}
    case {{ loop.index0 }}: return ((global const {{ type }} *)buffer)[at];
{% endfor %}
    }
    return ((global const long *)buffer)[at];
}

static void store(global uchar *buffer, int stored, long at, long value)
{
    switch (stored / 2) {
{% for type in names.stored[::2] %}
    case {{ loop.index0 }}: ((global {{ type }} *)buffer)[at] = value; break;
{% endfor %}
    }
}

// `n` elements that lie `stride` apart.
static void move_run(int code, global uchar *buffer, int stored, long *values, int n, long at, long stride)
{
    int k = 0;
{% if strip > width %}
    if (code == DO_FETCH && !stride) {
        const long value = fetch(buffer, stored, at);
#pragma unroll 1
        for (; k + {{ width }} <= n; k += {{ width }})
            vstore{{ width }}(({{ lanes }})value, 0, values + k);
    }
{% for type in ("long", "uint", "int", "uchar") %}
    if (code != DO_ADDRESS && stored == {{ names.stored.index(type) }}) {
        global {{ type }} *elements = (global {{ type }} *)buffer + at;
        if (code == DO_FETCH) {
#pragma unroll 1
            for (; stride == 1 && k + {{ width }} <= n; k += {{ width }})
                vstore{{ width }}(convert_{{ lanes }}(vload{{ width }}(0, elements + k)), 0, values + k);
#pragma unroll 1
            for (; k < n; k++)
                values[k] = elements[k * stride];
        } else {
#pragma unroll 1
            for (; stride == 1 && k + {{ width }} <= n; k += {{ width }})
                vstore{{ width }}(convert_{{ type }}{{ width }}(vload{{ width }}(0, values + k)), 0, elements + k);
#pragma unroll 1
            for (; k < n; k++)
                elements[k * stride] = values[k];
        }
        return;
    }
{% endfor %}
{% endif %}
#pragma unroll 1
    for (; k < n; k++) {
        const long address = (ulong)at + (ulong)k * stride;
        if (code == DO_STORE)
            store(buffer, stored, address, values[k]);
        else
            values[k] = code == DO_FETCH ? fetch(buffer, stored, address) : address;
    }
}

// The `n` elements from the one at `first`, a row at a time. With no axes they are one run.
{{ called }}static void walk(int code, global uchar *buffer, int stored, long *values, int n, local const long *strides,
                 local const long *sizes, int rank, const int *first, long at, long stride)
{
    int place[{{ max_rank }}];
#pragma unroll 1
    for (int axis = 0; axis < rank; axis++) {
        place[axis] = first[axis];
        at += first[axis] * strides[axis];
    }
#pragma unroll 1
    for (int k = 0, along = rank ? first[rank - 1] : 0;; along = 0) {
        const int run = rank ? min(n - k, (int)sizes[rank - 1] - along) : n;
        move_run(code, buffer, stored, values + k, run, at, stride);
        if ((k += run) == n)
            return;
        at -= along * stride;
#pragma unroll 1
        for (int axis = rank - 2; axis >= 0; axis--) {
            at += strides[axis];
            if (++place[axis] < sizes[axis])
                break;
            at -= sizes[axis] * strides[axis];
            place[axis] = 0;
        }
    }
}
