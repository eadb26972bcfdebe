/* libclfilter: image filters on any OpenCL device. The manual is docs/library.md.

   `words` is a list that ends in NULL. Each is a filter as the command line has it ("gaussian:2",
   "mine.cl:gain=3") or one of its options, with any value behind an equals sign ("--device=gpu").

   Any number of threads may call at once, each with a clfilter_call of its own. */

#ifndef CLFILTER_H
#define CLFILTER_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C. */

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The errors have the numbers of the command line's exit codes. */
typedef enum clfilter_status {
    CLFILTER_OK = 0,
    CLFILTER_FILE_ERROR = 1,
    CLFILTER_USAGE_ERROR = 2,
    CLFILTER_KERNEL_ERROR = 3,
    CLFILTER_DEVICE_ERROR = 4,
    CLFILTER_CANCELLED = 5,
    CLFILTER_END = 6 /* clfilter_next has no more. */
} clfilter_status;

typedef enum clfilter_type {
    CLFILTER_UINT8,
    CLFILTER_INT8,
    CLFILTER_UINT16,
    CLFILTER_INT16,
    CLFILTER_UINT32,
    CLFILTER_INT32,
    CLFILTER_UINT64,
    CLFILTER_INT64,
    CLFILTER_FLOAT16,
    CLFILTER_FLOAT32,
    CLFILTER_FLOAT64,
    CLFILTER_BOOL
} clfilter_type;

#define CLFILTER_MOST_AXES 8

/* Numbers in the host's memory. A picture is {height, width} or {height, width, channels}. */
typedef struct clfilter_array {
    void* data;
    clfilter_type type;
    int axes;
    size_t shape[CLFILTER_MOST_AXES];
    /* In bytes, and whole numbers apart. If all are 0, the numbers follow one another. */
    ptrdiff_t strides[CLFILTER_MOST_AXES];
    void* owner; /* NULL unless the library has made it. */
} clfilter_array;

/* Set one of `path`, `bytes` and `array`, and leave the rest zero. */
typedef struct clfilter_picture {
    const char* path;
    const void* bytes; /* Those of a file. Only an input may have them. */
    size_t size;
    clfilter_array array;
} clfilter_picture;

/* Keeps what the latest function that was given it has to tell. */
typedef struct clfilter_call clfilter_call;

const char* clfilter_version(void);

/* NULL if there is no memory. */
clfilter_call* clfilter_new(void);
/* It stops the call's batches, and waits for them. */
void clfilter_delete(clfilter_call* call);
/* Any thread may call this, but no signal handler. The call's work soon ends in CLFILTER_CANCELLED,
   and so does any that it is given later. */
void clfilter_cancel(clfilter_call* call);

/* The cause of the latest failure, or "". These texts last until the call's next function. */
const char* clfilter_error(const clfilter_call* call);
/* Takes the oldest warning. NULL if there is none. */
const char* clfilter_warning(clfilter_call* call);
/* The JSON of clfilter_files or clfilter_launch. */
const char* clfilter_report(const clfilter_call* call);

/* Filters one picture or stack, into a file or an array. If `output` is all zeros, it gets a new
   array, for clfilter_free. */
clfilter_status clfilter_apply(clfilter_call* call, const char* const* words,
                               const clfilter_picture* input, clfilter_picture* output);

/* As `clfilter apply PATH...`, with "--output=FOLDER/" among the words. `paths` ends in NULL. The
   report is a list with the fields of --json, also if some files have failed. */
clfilter_status clfilter_files(clfilter_call* call, const char* const* words,
                               const char* const* paths);

/* Begins to filter `inputs`, `size` at a time, for clfilter_next. Their bytes and numbers must stay
   until the call is deleted or given other work. With "--errors=skip", a bad one is left out of its
   batch, with a warning. "--earlier=N" says that so many inputs of the same list went before. */
clfilter_status clfilter_batches(clfilter_call* call, const char* const* words,
                                 const clfilter_picture* inputs, size_t count, size_t size);

/* As `clfilter launch`. Each of `count` arrays is the argument that `names` has at its place. The
   report lists the buffers that the kernel may write, and clfilter_next gives them in turn. */
clfilter_status clfilter_launch(clfilter_call* call, const char* const* words,
                                const char* const* names, const clfilter_array* arrays,
                                size_t count);

/* For clfilter_next: the pictures on which `clfilter verify` would test the chain. */
clfilter_status clfilter_test_pictures(clfilter_call* call, const char* const* words);

/* Waits for the next array, which is for clfilter_free. For a batch, `indices`, unless it is NULL,
   gets the place of each picture among the inputs. */
clfilter_status clfilter_next(clfilter_call* call, clfilter_array* array, size_t* indices);

/* Of an array that the library has made. It leaves any other alone. */
void clfilter_free(clfilter_array* array);

/* By how many pixels parts of a picture must overlap to give the same result as the whole. -1 if no
   overlap is enough. */
clfilter_status clfilter_reach(clfilter_call* call, const char* const* words, int* pixels);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
