/* Two kernels in turn: repeated ROUNDS FAULTY-ROUND FAULT [HABIT]. Only a number that they get
   changes, so the fault comes out of a launch that looks like all before it. */
#include "host.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 1001 };

static const char* const source =
    "kernel void add(global float* a, global float* b) { a[get_global_id(0)] += b[0]; }\n"
    "kernel void store(global float* a, volatile global float* b, long at, int spins) {\n"
    "    if (get_global_id(0) > 0) return;\n"
    "    b[at] = 1;\n"
    "    while (spins && b[0] == 1) {}\n"
    "}";

static int is(const char* word, const char* other) {
    return strcmp(word, other) == 0;
}

static void CL_CALLBACK ignore(cl_event event, cl_int status, void* data) {
    (void)event, (void)status, (void)data;
}

static void quit(void) {
    _exit(0);
}

static pthread_mutex_t pool = PTHREAD_MUTEX_INITIALIZER;

static void CL_CALLBACK give_back(cl_mem buffer, void* data) {
    (void)buffer, (void)data;
    pthread_mutex_lock(&pool);
    pthread_mutex_unlock(&pool);
}

static int wants_events = 1;

static cl_event launch(cl_kernel kernel, cl_mem a, cl_mem b) {
    const size_t items = COUNT;
    cl_event done = NULL;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), (void*)&a);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), (void*)&b);
    pthread_mutex_lock(&pool);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL,
                           wants_events ? &done : NULL);
    pthread_mutex_unlock(&pool);
    return done;
}

static void* launch_for_ever(void* kernel) {
    const size_t items = COUNT;
    for (;;)
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    return NULL;
}

/* What a sound program may do between its launches. */
static void follow(const char* habit, cl_mem a, cl_mem* b, float* numbers, cl_event last) {
    if (is(habit, "buffers")) {
        clSetMemObjectDestructorCallback(*b, give_back, NULL);
        clReleaseMemObject(*b);
        *b = buffer_of(numbers, COUNT);
    } else if (is(habit, "maps")) {
        float* mapped = clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                           COUNT * sizeof(float), 0, NULL, NULL, NULL);
        mapped[COUNT - 1] += 2;
        clEnqueueUnmapMemObject(queue, a, mapped, 0, NULL, NULL);
    } else if (is(habit, "forks")) {
        const pid_t child = fork();
        if (child == 0)
            exit(0);
        waitpid(child, NULL, 0);
    }
    if (strstr(habit, "callbacks"))
        clSetEventCallback(last, CL_COMPLETE, ignore, NULL);
    if (strstr(habit, "queues")) {
        static cl_command_queue other;
        cl_command_queue idle = other ? other : clCreateCommandQueue(context, device, 0, NULL);
        clFlush(other = queue);
        clEnqueueBarrierWithWaitList(queue = idle, 1, &last, NULL);
    }
}

int main(int count, char** words) {
    const int rounds = atoi(words[1]);
    const char* fault = words[3];
    const char* habit = count > 4 ? words[4] : "";
    wants_events = !strstr(habit, "eventless");
    open_device();
    cl_kernel add = build(source, 0, "add");
    cl_kernel store = build(source, 0, "store");
    float* numbers = counting(COUNT);
    cl_mem a = buffer_of(numbers, COUNT);
    cl_mem b = buffer_of(numbers, COUNT);
    cl_event last = NULL;
    for (int round = 1; round <= rounds; ++round) {
        const char* now = round == atoi(words[2]) ? fault : "";
        const cl_long at = is(now, "past")     ? COUNT + 9
                           : is(now, "before") ? -3
                           : is(now, "far")    ? (cl_long)1 << 44
                                               : 0;
        const cl_int spins = is(now, "hang") || is(now, "leave");
        clSetKernelArg(store, 2, sizeof at, &at);
        clSetKernelArg(store, 3, sizeof spins, &spins);
        cl_event added = launch(add, a, b);
        if (added)
            clReleaseEvent(added);
        if (is(habit, "refusals")) {
            const size_t items = COUNT;
            const size_t group = 2;
            clEnqueueNDRangeKernel(queue, add, 1, NULL, &items, &group, 0, NULL, NULL);
        }
        last = launch(store, a, b);
        if (is(now, "leave"))
            _exit(0);
        /* As the destructors of a driver's compiler are, it is set after the first launch. */
        if (round == 1 && strstr(habit, "quits"))
            atexit(quit);
        follow(habit, a, &b, numbers, last);
        if (strstr(habit, "held") && round == rounds - 10)
            clCreateUserEvent(context, NULL);
    }
    pthread_t thread = 0;
    if (strstr(habit, "thread"))
        pthread_create(&thread, NULL, launch_for_ever, add);
    if (strstr(habit, "gate"))
        clCreateUserEvent(context, NULL);
    if (strstr(habit, "returns"))
        return 0;
    if (is(habit, "waits"))
        _exit(clWaitForEvents(1, &last));
    for (cl_int state = CL_QUEUED; is(habit, "polls");) {
        clFlush(queue);
        clGetEventInfo(last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
        if (state == CL_COMPLETE)
            _exit(0);
    }
    if (strstr(habit, "finishes"))
        _exit(clFinish(queue));
    print_sum(a, COUNT);
    return 0;
}
