{# Each run's ancestor some `steps` up, or its root. #}
kernel void climb(global const int *parents, global int *ancestors, const int steps, const long count)
{
    if (get_global_id(0) >= count)
        return;
    int run = get_global_id(0);
    for (int step = 0; step < steps && parents[run] != run; step++)
        run = parents[run];
    ancestors[get_global_id(0)] = run;
}
