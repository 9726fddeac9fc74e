{# Sets up the secular equation that joins two halves, one work-group for each pair. Poles that
   have a negligible z, or that a rotation with their neighbour gives one, are set aside. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/reflector.cl" %}
{% include "linalg/secular.cl" %}

kernel void secular_deflate(
    global const Real *bands, global Real *values, global const Real *vectors, const long offset,
    const long block_stride, const long row_stride, const long column_stride, const int last_row,
    global Real *reals, global int *integers, const int n, const int pairs, const int size)
{
    local Real scratch[GROUP];
    const long pair = get_group_id(0);
    const Merge m = merge_at(reals, integers, pair, size);
    const int middle = size / 2, cut = pair % pairs * size + middle - 1;
    bands += pair / pairs * 2 * n;
    values += pair * size;
    vectors += offset + 2 * pair * block_stride;

    const Real across = cut + 1 < n ? bands[n + cut] : 0;
    const Real before = {{ "cut < n ? bands[cut] : 0" if singular else "0" }};
    Real largest = fmax(fabs(across), fabs(before));
    EACH(j, 0, size)
        largest = fmax(largest, fabs(values[j]));
    largest = group_max(largest, scratch);
    const Real scale = unit_scale(largest);
    const Real tolerance = REAL_EPSILON * fmax(largest * scale, (Real)1);
{% if singular %}
    const Real upper = before * scale, lower = across * scale, reach = 1;
{% else %}
    const Real upper = sqrt(fabs(across) * scale), lower = copysign(upper, across), reach = upper;
{% endif %}

    // Sort by counting.
    global int *order = m.order;
    EACH(j, 0, size)
        m.offsets[j] = {{ "j == middle - 1 ? -1 : " if singular }}fmin(values[j], REAL_LARGEST);
    SYNC();
    EACH(j, 0, size) {
        const Real key = m.offsets[j];
        int rank = 0;
        for (int k = 0; k < size; k++)
            rank += (m.offsets[k] < key) | ((m.offsets[k] == key) & (k < j));
        order[rank] = j;
        m.poles[rank] = values[j] * scale;
        m.z[rank] = j < middle ? upper * vectors[last_row * row_stride + j * column_stride]
                               : lower * vectors[block_stride + (j - middle) * column_stride];
    }
    SYNC();
    if (get_local_id(0))
        return;

    int count = 0, rotations = 0, deflated = size;
{% if singular %}
    // The first pole is the zero of the row that the halves lack.
    m.slots[count++] = order[0];
{% endif %}
    for (int k = count; k < size; k++) {
        const int slot = order[k];
        Real pole = m.poles[k], z = m.z[k];
        if (fabs(z) * reach <= tolerance) {
            m.slots[--deflated] = slot;
            continue;
        }
{% if singular %}
        if (pole <= tolerance) {
            const Real r = copysign(sqrt(fma(z, z, m.z[0] * m.z[0])), m.z[0]), c = m.z[0] / r;
            m.cosines[rotations] = c;
            m.sines[rotations] = z / r;
            m.filled[rotations] = m.slots[0];
            m.emptied[rotations++] = m.slots[--deflated] = slot;
            values[slot] *= c;
            m.z[0] = r;
            continue;
        }
{% endif %}
        if (count > {{ singular }}) {
            const Real last_pole = m.poles[count - 1], last_z = m.z[count - 1];
            const Real squares = fma(z, z, last_z * last_z), distance = pole - last_pole;
            if (fabs(distance * z * last_z) <= tolerance * squares) {
                const Real r = sqrt(squares), s = last_z / r;
                const int last_slot = m.slots[--count];
                m.cosines[rotations] = z / r;
                m.sines[rotations] = s;
                m.filled[rotations] = slot;
                m.emptied[rotations++] = m.slots[--deflated] = last_slot;
                values[last_slot] = fma(s * s, distance, last_pole) / scale;
                pole = fmax(fma(-s * s, distance, pole), last_pole);
                z = r;
            }
        }
        m.poles[count] = pole;
        m.z[count] = z;
        m.slots[count++] = slot;
    }
{% if singular %}
    if (fabs(m.z[0]) <= tolerance && count == 1) {
        values[m.slots[--count]] = fabs(m.z[0]) / scale;
    } else if (fabs(m.z[0]) <= tolerance) {
        m.z[0] = copysign(tolerance, m.z[0]);
    }
{% endif %}
    m.counts[0] = count;
    m.counts[1] = rotations;
    m.scale[0] = scale;
}
