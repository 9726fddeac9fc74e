{# Each group passes a number to the next, and reports what it got. #}
{% include "number.cl" %}
{% include "group.cl" %}
{% include "linalg/mail.cl" %}

kernel void mail_probe(global Box *boxes, global Number *got)
{
    const int part = get_group_id(0), id = get_local_id(0);
    const Number sum = warp_sum(id) + warp_greatest(id) + part;
    if (id == 0) {
        Contents letter;
        post(boxes + (part + 1) % get_num_groups(0), 1, holding(sum));
        AWAIT(peek(boxes + part, 1, &letter));
        got[part] = letter.number;
    }
}
