{# The whole reduction to Hessenberg form. A work-group takes one matrix. #}
{% include "linalg/hessenberg_products.cl" %}

kernel void hessenberg_small(
    global Number *spare, global Number *h, const long ld, const int above, const int n)
{
    local Number scratch[GROUP];
    const long matrix = get_group_id(0);
    reduce_columns(h + matrix * n * ld + above, ld, above, 0, n, n, spare + matrix * ld, scratch);
}
