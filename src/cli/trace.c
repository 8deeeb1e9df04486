/* gpulab trace: records a program that is built already. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/run.h"

static const char help[] =
    "Usage: gpulab trace [OPTION...] -- PROGRAM [ARGS]\n"
    "Runs a program that is built already, and records its OpenCL and CUDA calls.\n"
    "Build it with -g to see the line of each call.\n"
    "\n"
    "  --device DEVICE        sim or opencl:N is then its only OpenCL device, and\n"
    "                         cuda:N its only GPU. By default it chooses for itself\n"
    "  --time-limit SECONDS   stop it after this long\n"
    "  --launch N             with --device sim: show its Nth launch, however large\n"
    "  --view NAME            print one view, such as timeline or objects\n"
    "  --json                 JSON in place of text\n"
    "  --html FILE            also write a web page of the pictures\n"
    "  --save FILE            keep the recording, for 'gpulab view'\n"
    "  --tui                  explore it on the screen\n"
    "  --theme dark|light|terminal\n"
    "\n"
    "Exit status: 0 clean or warnings only; 1 an error was found, or the program\n"
    "failed; 2 could not run.\n"
    "\n"
    "Examples:\n"
    "  gpulab trace --save streams.rec -- ./streams 8\n"
    "  gpulab trace --device sim -- clinfo\n";

/* The program is the first word after "--", or else the one word before it. */
static bool take_program(struct job *job, struct error *error)
{
    if (!job->sources.count && job->program_arguments.count) {
        job_add_source(job, job->program_arguments.items[0], NULL);
        job->program_arguments.items++;
        job->program_arguments.count--;
        job->program_arguments.capacity--;
    }
    if (job->sources.count != 1)
        return error_set(error, "name one program after --, as in 'gpulab trace -- ./a.out ARGS'.");
    job->is_built = true;
    if (job->devices == JOB_DEVICES_DEFAULT) {
        job->devices = JOB_DEVICES_ONE;
        job->device = DEVICE_OPENCL; /* any real device; the program's calls tell which */
    }
    return true;
}

int command_trace(int argc, char **argv)
{
    struct job job;
    struct run_options options;
    struct error error;
    job_init(&job);
    bool parsed = run_parse(argc, argv, &job, &options, &error) && take_program(&job, &error);
    int status = STATUS_CLEAN;
    if (options.help)
        fputs(help, stdout);
    else
        status = parsed ? run_job(&job, &options) : output_failure(error.message, &options.output);
    job_free(&job);
    return status;
}
