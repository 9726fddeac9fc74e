{# The product of two CSR matrices on a CPU, in two launches: one counts each row's entries, and one
   `fills` them in. A work-item takes a run of rows, and has a mark for every column: the place of
   its latest entry, which lies before the row's first unless the row has one there. #}
typedef {{ "long" if long_indices else "int" }} Index;
{% include "segments/value.cl" %}

kernel void multiply_rows(
    global const Index *a_rows, const long a_rows_at, global const Index *a_columns, const long a_columns_at,
    global const Index *b_rows, const long b_rows_at, global const Index *b_columns, const long b_columns_at,
    global const long *cuts, global long *restrict marks, const long width,
{% if fills %}
    global const Part *a_values, const long a_at, global const Part *b_values, const long b_at,
    global const long *offsets, global Index *restrict columns, global Part *restrict results)
{% else %}
    global long *restrict counts)
{% endif %}
{
    const long id = get_group_id(0);
    a_rows += a_rows_at, a_columns += a_columns_at, b_rows += b_rows_at, b_columns += b_columns_at;
    marks += id * width;
    for (long k = 0; k < width; k++)
        marks[k] = -1;
    long next = {{ "offsets[cuts[id]]" if fills else 0 }};
    for (long row = cuts[id]; row < cuts[id + 1]; row++) {
        const long first = next;
        for (long j = a_rows[row], last = a_rows[row + 1]; j < last; j++) {
{% if fills %}
            const Value factor = READ(a_values, a_at + j);
{% endif %}
            for (long k = b_rows[a_columns[j]], stop = b_rows[a_columns[j] + 1]; k < stop; k++) {
                const Index column = b_columns[k];
{% if fills %}
                const Value term = times(factor, READ(b_values, b_at + k));
                const long place = marks[column];
                if (place >= first) {
                    WRITE(PLUS(READ(results, place), term), place);
                } else {
                    WRITE(term, next);
                    columns[next] = column;
                    marks[column] = next++;
                }
{% else %}
                next += marks[column] != row;
                marks[column] = row;
{% endif %}
            }
        }
{% if not fills %}
        counts[row] = next - first;
{% endif %}
    }
}
