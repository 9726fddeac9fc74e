{# The whole QR algorithm. A work-group takes one matrix. #}
{% include "linalg/schur_iteration.cl" %}

kernel void schur_small(
    global uchar *unconverged, global Number *h, const long ld, const int above, const int n)
{
    local Number scratch[GROUP];
    local Mirror mirror[1];
    const long matrix = get_group_id(0);
    const bool converged = schur_form(h + matrix * n * ld + above, ld, above, n, mirror, scratch);
    if (get_local_id(0) == 0)
        unconverged[matrix] = !converged;
}
