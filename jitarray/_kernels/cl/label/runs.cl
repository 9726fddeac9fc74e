{# Runs are numbered in C order. `ends` has the number of runs that start up to each word's end. #}
static int run_at(uint starts, int end, int bit)
{
    return end - 1 - popcount(starts >> bit >> 1);
}
