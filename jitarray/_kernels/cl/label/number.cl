{# Replaces each run's parent by its tree's number, in order, so the parent has its own by then. #}
kernel void number(global int *runs, global int *total, const int count)
{
    int trees = 0;
    for (int run = 0; run < count; run++) {
        const int parent = runs[run];
        trees += parent == run;
        runs[run] = trees;
        runs[run] = runs[parent];
    }
    *total = trees;
}
