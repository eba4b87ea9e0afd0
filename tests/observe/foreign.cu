/* A kernel that is built for two GPUs only, with no PTX. */

__global__ void foreign()
{
}

void launch_foreign()
{
    foreign<<<1, 1>>>();
}
