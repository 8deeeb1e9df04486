__global__ void square(int *a, int n)
{
    int i = blockIdx.x * blockDim.x
            + threadIdx.x;
    if (i < n)
        a[i] = a[i] * a[i];
}
