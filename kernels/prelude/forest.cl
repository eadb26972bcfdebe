// A union-find forest that many items grow at once. A label is one more than the place of a pixel's
// parent, which is never after the pixel itself. Label 0 is a root that lies in no place.

#pragma once

#include "compiler.cl"

// Other items change labels meanwhile, so even a read is atomic.
INLINE uint parent_of(global uint* labels, uint label) {
    return label == 0 ? 0 : atomic_or(labels + label - 1, 0);
}

INLINE uint root_of(global uint* labels, uint label) {
    for (uint parent = parent_of(labels, label); parent != label;) {
        const uint grandparent = parent_of(labels, parent);
        if (grandparent != parent)
            atomic_cmpxchg(labels + label - 1, parent, grandparent); // Keeps the paths short.
        label = parent;
        parent = grandparent;
    }
    return label;
}

INLINE void unite(global uint* labels, uint a, uint b) {
    for (;;) {
        a = root_of(labels, a);
        b = root_of(labels, b);
        const uint later = max(a, b);
        if (a == b || atomic_cmpxchg(labels + later - 1, later, min(a, b)) == later)
            return;
    }
}
