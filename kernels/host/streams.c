// Splits the work over queues, so that copies and kernels overlap.
//   cc streams.c -lOpenCL
//   ./a.out [streams=8] [mi=16] [memory=pageable] [reads=blocking]
#include "opencl_common.h"

enum { AMOUNT = 26, GROUP = 512, MOST_QUEUES = 32 };

static const char *source =
    "__kernel void increase(__global int *x, int amount, int n)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
    "    if (i < n)\n"
    "        x[i] += amount;\n"
    "}\n";

static int count_wrong(const int *x, int n)
{
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += x[i] != AMOUNT;
    return wrong;
}

// From the first start to the last end, whichever queues those are in.
static double span_ms(const cl_event *starts, const cl_event *stops,
                      int count)
{
    cl_ulong first = CL_ULONG_MAX, last = 0, time;
    for (int s = 0; s < count; s++) {
        CHECK(clGetEventProfilingInfo(starts[s],
                                      CL_PROFILING_COMMAND_START,
                                      sizeof time, &time, NULL));
        first = time < first ? time : first;
        CHECK(clGetEventProfilingInfo(stops[s],
                                      CL_PROFILING_COMMAND_END,
                                      sizeof time, &time, NULL));
        last = time > last ? time : last;
    }
    return (double)(last - first) / 1e6;
}

int main(int argc, char **argv)
{
    int count = number(argv, "streams", 8, MOST_QUEUES);
    int n = number(argv, "mi", 16, 256) << 20;
    size_t bytes = n * sizeof(int);
    cl_bool blocking = given(argv, "reads=blocking");
    cl_int status;
    cl_device_id device = first_device();
    cl_context context =
        clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    cl_program program = build(context, device, source, "");
    cl_kernel increase = clCreateKernel(program, "increase", &status);
    CHECK(status);
    int amount = AMOUNT;
    CHECK(clSetKernelArg(increase, 1, sizeof amount, &amount));
    size_t local = group_size(increase, device, GROUP);

    // Two queues may not change one buffer at once: each has its own.
    cl_queue_properties profiled[] = {CL_QUEUE_PROPERTIES,
                                      CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue queues[MOST_QUEUES] = {NULL};
    cl_mem slices[MOST_QUEUES];
    int most = (n + count - 1) / count;
    for (int s = 0; s < count; s++) {
        queues[s] = clCreateCommandQueueWithProperties(
            context, device, profiled, &status);
        CHECK(status);
        slices[s] = clCreateBuffer(context, CL_MEM_READ_WRITE,
                                   most * sizeof(int), NULL, &status);
        CHECK(status);
        cl_uchar filler = 255;
        CHECK(clEnqueueFillBuffer(queues[s], slices[s], &filler, 1, 0,
                                  most * sizeof(int), 0, NULL, NULL));
        CHECK(clFinish(queues[s]));
    }

    cl_command_queue queue = queues[0];
    // OpenCL has no call for pinned memory. Mapping a buffer made with
    // CL_MEM_ALLOC_HOST_PTR is the usual way to get some.
    cl_mem pinned = NULL;
    int *x;
    if (given(argv, "memory=pageable")) {
        x = allocate(bytes);
    } else {
        pinned = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes,
                                NULL, &status);
        CHECK(status);
        x = clEnqueueMapBuffer(queue, pinned, CL_TRUE,
                               CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                               NULL, NULL, &status);
        CHECK(status);
    }
    memset(x, 0, bytes);

    // A kernel's first launch also loads it, which is not to be timed.
    // It is a wide one, since a driver may compile narrow ones apart.
    int none = 0;
    size_t some = 128 * local;
    CHECK(clSetKernelArg(increase, 0, sizeof(cl_mem), &slices[0]));
    CHECK(clSetKernelArg(increase, 2, sizeof none, &none));
    CHECK(clEnqueueNDRangeKernel(queue, increase, 1, NULL, &some,
                                 &local, 0, NULL, NULL));
    CHECK(clFinish(queue));

    cl_event starts[MOST_QUEUES], stops[MOST_QUEUES];
    for (int s = 0; s < count; s++) {
        // Each queue takes one slice through all three steps.
        int *slice = x + s * most;
        int size = s < count - 1 ? most : n - s * most;
        size_t global = (size + local - 1) / local * local;
        CHECK(clEnqueueWriteBuffer(queues[s], slices[s], CL_FALSE, 0,
                                   size * sizeof(int), slice, 0, NULL,
                                   &starts[s]));
        CHECK(clSetKernelArg(increase, 0, sizeof(cl_mem), &slices[s]));
        CHECK(clSetKernelArg(increase, 2, sizeof size, &size));
        CHECK(clEnqueueNDRangeKernel(queues[s], increase, 1, NULL,
                                     &global, &local, 0, NULL, NULL));
        CHECK(clEnqueueReadBuffer(queues[s], slices[s], blocking, 0,
                                  size * sizeof(int), slice, 0, NULL,
                                  &stops[s]));
        CHECK(clFlush(queues[s]));
    }
    CHECK(clWaitForEvents(count, stops));

    printf("queues: %d, device time: %.3f ms\n", count,
           span_ms(starts, stops, count));
    int wrong = count_wrong(x, n);

    if (pinned) {
        CHECK(clEnqueueUnmapMemObject(queue, pinned, x, 0, NULL, NULL));
        CHECK(clFinish(queue));
        CHECK(clReleaseMemObject(pinned));
    } else {
        free(x);
    }
    for (int s = 0; s < count; s++) {
        CHECK(clReleaseEvent(starts[s]));
        CHECK(clReleaseEvent(stops[s]));
        CHECK(clReleaseMemObject(slices[s]));
        CHECK(clReleaseCommandQueue(queues[s]));
    }
    CHECK(clReleaseKernel(increase));
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseContext(context));
    return verdict(wrong, n);
}
