// Queues a copy in, a kernel and a copy out, and counts while they run.
//   cc async.c -lOpenCL
//   ./a.out [mi=16] [memory=pageable] [skip=wait]
#include "opencl_common.h"

enum { AMOUNT = 26, GROUP = 512 };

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

// A command's status counts down to CL_COMPLETE, 0. An error is less.
static bool is_pending(cl_event event)
{
    cl_int state;
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                         sizeof state, &state, NULL));
    return state > CL_COMPLETE;
}

int main(int argc, char **argv)
{
    int n = number(argv, "mi", 16, 256) << 20;
    size_t bytes = n * sizeof(int);
    cl_int status;
    cl_device_id device = first_device();
    cl_context context =
        clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    cl_queue_properties profiled[] = {CL_QUEUE_PROPERTIES,
                                      CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue queue = clCreateCommandQueueWithProperties(
        context, device, profiled, &status);
    CHECK(status);
    cl_program program = build(context, device, source, "");
    cl_kernel increase = clCreateKernel(program, "increase", &status);
    CHECK(status);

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

    // Were the copy in to go missing, these bytes would show it.
    cl_mem d_x = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL,
                                &status);
    CHECK(status);
    cl_uchar filler = 255;
    CHECK(clEnqueueFillBuffer(queue, d_x, &filler, 1, 0, bytes, 0, NULL,
                              NULL));
    int amount = AMOUNT;
    size_t global = n, local = group_size(increase, device, GROUP);
    CHECK(clSetKernelArg(increase, 0, sizeof d_x, &d_x));
    CHECK(clSetKernelArg(increase, 1, sizeof amount, &amount));

    // A kernel's first launch also loads it, which is not to be timed.
    // It is a wide one, since a driver may compile narrow ones apart.
    int none = 0;
    size_t some = 128 * local;
    CHECK(clSetKernelArg(increase, 2, sizeof none, &none));
    CHECK(clEnqueueNDRangeKernel(queue, increase, 1, NULL, &some,
                                 &local, 0, NULL, NULL));
    CHECK(clSetKernelArg(increase, 2, sizeof n, &n));
    CHECK(clFinish(queue));

    // These calls only queue the work. The flush sends it on its way.
    cl_event start, stop;
    double began = now_ms();
    CHECK(clEnqueueWriteBuffer(queue, d_x, CL_FALSE, 0, bytes, x, 0,
                               NULL, &start));
    CHECK(clEnqueueNDRangeKernel(queue, increase, 1, NULL, &global,
                                 &local, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, d_x, CL_FALSE, 0, bytes, x, 0,
                              NULL, &stop));
    CHECK(clFlush(queue));
    double cpu_ms = now_ms() - began;

    if (given(argv, "skip=wait"))
        printf("without waiting, the last element is %d\n", x[n - 1]);

    // The CPU is free until the last command is complete. A status is
    // no promise about memory, so a real wait follows the polling.
    long turns = 0;
    while (is_pending(stop))
        turns++;
    CHECK(clWaitForEvents(1, &stop));

    printf("device time:           %.3f ms\n", elapsed_ms(start, stop));
    printf("CPU time in the calls: %.3f ms\n", cpu_ms);
    printf("turns while waiting:   %ld\n", turns);
    int wrong = count_wrong(x, n);

    if (pinned) {
        CHECK(clEnqueueUnmapMemObject(queue, pinned, x, 0, NULL, NULL));
        CHECK(clFinish(queue));
        CHECK(clReleaseMemObject(pinned));
    } else {
        free(x);
    }
    CHECK(clReleaseEvent(start));
    CHECK(clReleaseEvent(stop));
    CHECK(clReleaseMemObject(d_x));
    CHECK(clReleaseKernel(increase));
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseCommandQueue(queue));
    CHECK(clReleaseContext(context));
    return verdict(wrong, n);
}
