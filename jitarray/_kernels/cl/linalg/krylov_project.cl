{# Makes row k of `rows` from `source`, orthonormal to the rows before it, in four stages:

   0. copy, and take the products with those rows;
   1. subtract the parts along them, and take the products again;
   2. subtract again, and take the squared length;
   3. divide by the length.

   `column` gets the parts and the length. `before` is the last stage's `sums`, with k + 1 for each group. #}
{% include "linalg/krylov_chunks.cl" %}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void project(
    global Real *rows, const int k, global const Real *source, const long offset, global const Real *before,
    global Real *sums, global Real *column, const int stage, const long n, const long chunk)
{
    local Real scratch[GROUP], along[{{ most_rows }} + 1];
    global Real *w = rows + k * n;
    EACH(j, stage == 3 ? k : 0, stage == 0 ? 0 : stage == 3 ? k + 1 : k) {
        Real total = 0;
        for (int g = 0; g < get_num_groups(0); g++)
            total += before[g * (k + 1) + j];
        along[j] = stage == 3 ? sqrt(total) : total;
        if (get_group_id(0) == 0)
            column[j] = stage == 2 ? column[j] + total : along[j];
    }
    SYNC();

    EACH_PACK {
        Pack value = stage ? AT(w) : AT(source + offset);
        for (int j = 0; j < (stage == 1 || stage == 2 ? k : 0); j++)
            value = pack_times_plus(-along[j], AT(rows + j * n), value);
        store_pack(stage == 3 ? value / along[k] : value, w + i, left);
    }

    // Four rows at once share the loads of w, and hide the latency of their sums.
    const int last = stage < 2 ? k - 1 : k;
    for (int j = stage < 2 ? 0 : stage == 2 ? k : k + 1; j <= last; j += 4) {
        Pack sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
        EACH_PACK {
            const Pack value = AT(w);
{% for r in range(4) %}
            sum{{ r }} = fma(AT(rows + min(j + {{ r }}, last) * n), value, sum{{ r }});
{% endfor %}
        }
{% for r in range(4) %}
        const Real part{{ r }} = chunk_sum(sum{{ r }}, scratch);
        if (get_local_id(0) == 0 && j + {{ r }} <= last)
            sums[get_group_id(0) * (k + 1) + j + {{ r }}] = part{{ r }};
{% endfor %}
    }
}
