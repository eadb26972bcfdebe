// Which pixels can belong to a speck: those below `level`, or if `light` the others.

#pragma once

#include "prelude/sample.cl"

INLINE bool is_mark(sample grey, float level, int light) {
    return (grey < level) != (light != 0);
}
