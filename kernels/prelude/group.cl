// For kernels whose group shares local memory. A CPU's group is one item, which needs no barrier.

#pragma once

#ifdef SHAPE_GPU
#define MEMBER ((int)get_local_id(0))
#define MEMBERS ((int)get_local_size(0))
#define GROUP_WAIT() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define GROUP_INCREMENT(counter) atomic_inc(counter)
#else
#define MEMBER 0
#define MEMBERS 1
#define GROUP_WAIT()
#define GROUP_INCREMENT(counter) ++*(counter)
#endif

// The members take turns at `step` of `count`.
#define FOR_EACH_SHARE(i, count, step)                                                             \
    for (int i = MEMBER * (step); i < (count); i += MEMBERS * (step))
