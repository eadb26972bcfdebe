// How a conversion notes what it has found.

#pragma once

#include "engine/storage.h"
#include "prelude/compiler.cl"

// Millions of atomics on one word would cost more than the conversion, so it looks first. That is a
// race, which Oclgrind would report, but a stale 0 only costs the atomic.
INLINE void raise_flag(volatile global uint* flag) {
#ifndef SIMULATED
    if (*flag != 0)
        return;
#endif
    atomic_or(flag, 1);
}
