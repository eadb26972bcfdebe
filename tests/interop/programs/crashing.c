/* Launches one kernel, and crashes after or in the last launch: crashing ROUNDS FAULT [HANDLER]. */
#include "host.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COUNT = 1001, PAGE = 4096 };

static const char* const source =
    "kernel void store(volatile global float* b, long at, long count, int spins) {\n"
    "    b[0] = 1;\n"
    "    while (spins && b[0] == 1) {}\n"
    "    for (long i = 0; i < count; ++i) b[at + i] = 1;\n"
    "}";

static char* guarded_page;
static struct sigaction earlier;
static useconds_t spinning = 150000;

static void give_up(int number) {
    (void)number;
    abort();
}

static void leave(int number) {
    (void)number;
    exit(0); /* NOLINT(bugprone-signal-handler): programs do. */
}

/* As a garbage collector does. */
static void recover(int number, siginfo_t* origin, void* context) {
    (void)context;
    if ((size_t)origin->si_addr - (size_t)guarded_page < PAGE)
        mprotect(guarded_page, PAGE, PROT_READ | PROT_WRITE);
    else
        signal(number, SIG_DFL);
}

/* As a reporter of crashes does. */
static void pass_on(int number, siginfo_t* origin, void* context) {
    if (earlier.sa_flags & SA_SIGINFO)
        earlier.sa_sigaction(number, origin, context);
    else
        signal(number, SIG_DFL);
}

static void chain(int number) {
    earlier.sa_handler(number);
}

static void restore(int number) {
    sigaction(number, &earlier, NULL);
}

static void set_handler(const char* handler) {
    const struct sigaction recovery = {.sa_sigaction = recover, .sa_flags = SA_SIGINFO};
    const struct sigaction passing = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    if (strstr(handler, "aborts"))
        signal(SIGSEGV, give_up);
    if (strstr(handler, "exits"))
        signal(SIGSEGV, leave);
    if (strstr(handler, "recovers"))
        sigaction(SIGSEGV, &recovery, NULL);
    if (strstr(handler, "passes"))
        sigaction(SIGSEGV, &passing, &earlier);
    struct sigaction now;
    sigaction(SIGSEGV, NULL, &now);
    const struct sigaction restoring = {.sa_handler = restore};
    const struct sigaction* own = strstr(handler, "restores") ? &restoring : &passing;
    if (strstr(handler, "insists") && now.sa_handler != own->sa_handler)
        sigaction(SIGSEGV, own, &earlier);
    if (strstr(handler, "chains"))
        earlier.sa_handler = signal(SIGSEGV, chain);
}

static void* touch_page(void* delay) {
    usleep(delay ? 300000 : 0);
    mprotect(guarded_page, PAGE, PROT_NONE);
    *(volatile char*)guarded_page = 1;
    return NULL;
}

static void* end_spinning(void* first) {
    for (usleep(spinning);; usleep(1000))
        *(volatile float*)first = 0;
    return NULL;
}

/* Gives a second queue, and has the launch that spins end after a while. */
static cl_command_queue queue_beside(cl_mem b) {
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    pthread_t thread = 0;
    pthread_create(
        &thread, NULL, end_spinning,
        clEnqueueMapBuffer(other, b, CL_TRUE, CL_MAP_WRITE, 0, sizeof(float), 0, NULL, NULL, NULL));
    return other;
}

static void* keep_writing(void* unused) {
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    float* numbers = counting(1 << 20);
    cl_mem target = buffer_of(numbers, 1 << 20);
    for (;;)
        clEnqueueWriteBuffer(other, target, CL_TRUE, 0, sizeof(float) << 20, numbers, 0, NULL,
                             NULL);
    return unused;
}

/* Into memory that is gone. */
static void read_beside(cl_mem b) {
    cl_command_queue other = queue_beside(b);
    usleep(100000);
    clEnqueueReadBuffer(other, b, CL_FALSE, 0, COUNT, guarded_page, 0, NULL, NULL);
    clFlush(other);
}

int main(int count, char** words) {
    const int rounds = atoi(words[1]);
    const char* handler = count > 3 ? words[3] : "";
    sigset_t all;
    sigfillset(&all);
    if (strstr(handler, "blocks"))
        pthread_sigmask(SIG_BLOCK, &all, NULL);
    guarded_page = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    open_device();
    cl_kernel store = build(source, 0, "store");
    cl_mem b = buffer_of(counting(COUNT), COUNT);
    for (int round = 1; round <= rounds; ++round) {
        const int is_meanwhile = strstr(handler, "meanwhile") != NULL;
        if (strstr(handler, "always") ||
            (!is_meanwhile && round == (strstr(handler, "late") ? rounds - 1 : 1)))
            set_handler(handler);
        if (strstr(handler, "forgets") && round == rounds - 1)
            set_handler(handler = "aborts");
        if (strstr(handler, "twice") && round == rounds - 1)
            set_handler("chains");
        const char* fault = round == rounds ? words[2] : "";
        const cl_long at = strstr(fault, "far") ? (cl_long)1 << 44 : 0;
        const cl_long floats = strstr(fault, "runaway") ? (cl_long)1 << 44 : 1;
        const cl_int spins = strstr(fault, "spins") != NULL;
        const size_t one = 1;
        pthread_t thread = 0;
        clSetKernelArg(store, 0, sizeof(cl_mem), (void*)&b);
        clSetKernelArg(store, 1, sizeof at, &at);
        clSetKernelArg(store, 2, sizeof floats, &floats);
        clSetKernelArg(store, 3, sizeof spins, &spins);
        if (strstr(fault, "thread"))
            pthread_create(&thread, NULL, touch_page, &thread);
        if (strstr(fault, "busy"))
            pthread_create(&thread, NULL, keep_writing, NULL);
        cl_event gate = strstr(fault, "transfer") ? clCreateUserEvent(context, NULL) : NULL;
        mprotect(guarded_page, PAGE, PROT_NONE);
        if (gate)
            clEnqueueReadBuffer(queue, b, CL_FALSE, 0, COUNT, guarded_page, 1, &gate, NULL);
        clEnqueueNDRangeKernel(queue, store, 1, NULL, &one, NULL, 0, NULL, NULL);
        if (gate)
            clSetUserEventStatus(gate, CL_COMPLETE);
        if (strstr(fault, "long"))
            spinning = 2000000;
        if (is_meanwhile && spins) {
            set_handler(handler);
            queue_beside(b);
        }
        if (strstr(fault, "beside"))
            read_beside(b);
        if (strstr(fault, "segfault") || (strstr(handler, "recovers") && !gate))
            touch_page(NULL);
        if (strstr(fault, "abort"))
            abort();
        if (strstr(fault, "leave"))
            _exit(0);
    }
    print_sum(b, COUNT);
    return 0;
}
