__kernel void square(
    __global int *a, int n)
{
    int i = get_global_id(0);
    // TODO: square one element
}
