/* Links with -lcuda, which a machine with no driver has only as a stub. */
#include <cuda.h>

#include <stdio.h>

int main(void)
{
    printf("cuInit returned %d\n", (int)cuInit(0));
    return 0;
}
