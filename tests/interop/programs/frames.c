/* It has a function called after the launch of each frame: frames HABIT. */
#include "host.h"

#include <pthread.h>
#include <time.h>
#include <unistd.h>

enum { FRAMES = 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char* habit;
static _Atomic int shown;

static int does(const char* what) {
    return strcmp(habit, what) == 0;
}

static void CL_CALLBACK show(cl_event event, cl_int status, void* kept) {
    const int frame = *(const int*)kept;
    (void)event, (void)status;
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
    usleep(does("slow") && frame == 0 ? 1500000 : (FRAMES - frame) * 1000);
    while (does("meets") && frame == 0 && shown == 0)
        usleep(1000);
    if (does("exits"))
        exit(7);
    printf("%d\n", frame);
    ++shown;
}

static _Thread_local int buffers;

static void CL_CALLBACK count_off(cl_mem buffer, void* unused) {
    (void)buffer, (void)unused;
    --buffers;
}

static cl_event launch(cl_command_queue in, cl_kernel kernel, cl_long steps) {
    const size_t one = 1;
    cl_event done = NULL;
    clSetKernelArg(kernel, 0, sizeof steps, &steps);
    clEnqueueNDRangeKernel(in, kernel, 1, NULL, &one, NULL, 0, NULL, &done);
    clFlush(in);
    return done;
}

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + (double)time.tv_nsec / 1e6;
}

/* One item of a GPU is far slower than a CPU. */
static cl_long steps_per_ms(cl_kernel work) {
    enum { STEPS = 200000 };
    double least_ms = 1000;
    for (int i = 0; i < 5; ++i) {
        const double start = now_ms();
        launch(queue, work, STEPS);
        clFinish(queue);
        const double ms = now_ms() - start;
        least_ms = ms < least_ms ? ms : least_ms;
    }
    return (cl_long)(STEPS / least_ms);
}

int main(int count, char** words) {
    static int frames[FRAMES];
    habit = words[count - 1];
    open_device();
    cl_kernel work =
        build("kernel void work(long n) { for (volatile long i = 0; i < n; ++i) {} }", 0, "work");
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    const cl_long ms = steps_per_ms(work);
    /* The layer waits for a kernel's first launches. */
    for (int i = 0; does("leaves") && i < 40; ++i)
        launch(queue, work, 1);
    clFinish(queue);
    if (does("releases")) {
        cl_mem spare = buffer_of(counting(1), 1);
        buffers = 1;
        clSetMemObjectDestructorCallback(spare, count_off, NULL);
        launch(queue, work, 1);
        clFinish(queue);
        clReleaseMemObject(spare);
        return buffers;
    }
    if (does("leaves")) {
        clSetEventCallback(launch(queue, work, 1000 * ms), CL_COMPLETE, show, frames);
        return 0;
    }
    if (does("locked"))
        pthread_mutex_lock(&lock);
    for (int frame = 0; frame < (does("meets") ? 2 : FRAMES); ++frame) {
        frames[frame] = frame;
        clSetEventCallback(launch(does("meets") && frame == 1 ? other : queue, work, 10 * ms),
                           CL_COMPLETE, show, &frames[frame]);
    }
    if (does("locked"))
        pthread_mutex_unlock(&lock);
    clFinish(queue);
    clFinish(other);
    while (does("meets") && shown < 2)
        usleep(1000);
    puts("done");
    return 0;
}
