{# Moves the pointers to this work-group's tile of one product, and its slice of the inner axis. #}
    const long across = (columns + tile_columns - 1) / tile_columns;
    const long down = (rows + tile_rows - 1) / tile_rows;
    const long group = get_group_id(0), product = group / across / down;
{% if band | default(0) %}
{# Tiles run down bands of rows, so that those under way share operands in the cache. #}
    const uint number = group - product * across * down, first = number / ({{ band }} * (uint)across) * {{ band }};
    const uint within = number - first * (uint)across, tall = min((uint)down - first, {{ band }}u);
    const long left = within / tall * tile_columns, top = (first + within % tall) * tile_rows;
{% else %}
    const long left = group % across * tile_columns, top = group / across % down * tile_rows;
{% endif %}
    const long start = product % slices * slice;
    const int length = min(inner - start, slice);
    const int height = min(rows - top, tile_rows), breadth = min(columns - left, tile_columns);
    // Of a symmetric result, only the upper triangle is wanted.
    if (upper && left + breadth <= top)
        return;
{% set shift = " / 2" if dtype.kind == "c" else "" %}
    a += a_offset + product / slices * a_batch + top * a_row + start{{ shift }} * a_inner;
    b += b_offset + product / slices * b_batch + left{{ shift }} * b_column + start{{ shift }} * b_inner;
    c += c_offset + product * c_batch + top * c_row + left;
