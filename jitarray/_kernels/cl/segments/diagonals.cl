{# A matrix of a few diagonals times a vector. The table has a row for each diagonal, by the matrix's
   rows, and 0 where there is no entry: that adds nothing, even beside an infinite element. #}
{% set real = syntax.scalar_type(dtype) %}
{% set vector = syntax.vector(real, width) %}

kernel void diagonals(
    global {{ real }} *restrict results, global const {{ weight }} *table, global const long *shifts,
    global const {{ real }} *x, const long x_offset, const long length, const long height)
{
    const long first = get_global_id(0) * {{ chunk }}, last = min(height, first + {{ chunk }});
    x += x_offset;
{% for d in range(count) %}
    const long shift{{ d }} = shifts[{{ d }}];
{% endfor %}
    for (long row = first; row < last; row++) {
{% if width > 1 %}
        for (; row + shift0 >= 0 && row + {{ width }} <= min(last, length - shift{{ count - 1 }}); row += {{ width }}) {
            {{ vector }} totals = 0, weights;
{% for d in range(count) %}
            weights = convert_{{ vector }}(vload{{ width }}(0, table + {{ d }} * height + row));
            totals = select(totals, totals + weights * vload{{ width }}(0, x + row + shift{{ d }}), weights != 0);
{% endfor %}
            vstore{{ width }}(totals, 0, results + row);
        }
        if (row == last)
            break;
{% endif %}
        {{ real }} total = 0;
{% for d in range(count) %}
        const {{ real }} weight{{ d }} = table[{{ d }} * height + row];
        const {{ real }} term{{ d }} = weight{{ d }} * x[clamp(row + shift{{ d }}, 0L, length - 1)];
{% endfor %}
{% for d in range(count) %}
        total = weight{{ d }} != 0 ? total + term{{ d }} : total;
{% endfor %}
        results[row] = total;
    }
}
