/* The second object of answer.cu when it is compiled separately. */
__constant__ int factor = 7;

__device__ int multiply(int value)
{
    return factor * value;
}
