// For kernels whose group shares local memory. A CPU's group is one item, which needs no barrier.

#pragma once

#ifdef SHAPE_GPU
#define MEMBER ((int)get_local_id(0))
#define MEMBERS ((int)get_local_size(0))
#define GROUP_WAIT() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define GROUP_WAIT_FOR_LOCAL() barrier(CLK_LOCAL_MEM_FENCE)
#define GROUP_INCREMENT(counter) atomic_inc(counter)
#define GROUP_ADD(total, value) atomic_add(total, value)
#define GROUP_RAISE(highest, value) atomic_max(highest, value)
#define GROUP_LOWER(lowest, value) atomic_min(lowest, value)
#else
#define MEMBER 0
#define MEMBERS 1
#define GROUP_WAIT()
#define GROUP_WAIT_FOR_LOCAL()
#define GROUP_INCREMENT(counter) ++*(counter)
#define GROUP_ADD(total, value) *(total) += (value)
#define GROUP_RAISE(highest, value) *(highest) = max(*(highest), value)
#define GROUP_LOWER(lowest, value) *(lowest) = min(*(lowest), value)
#endif

// The members take turns at `step` of `count`.
#define FOR_EACH_SHARE(i, count, step)                                                             \
    for (int i = MEMBER * (step); i < (count); i += MEMBERS * (step))
