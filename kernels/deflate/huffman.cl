// From the counts of an alphabet's symbols to a canonical Huffman code of at most 15 bits.

#pragma once

#include "deflate/tokens.cl"
#include "prelude/group.cl"

enum { LONGEST_CODE = 15 };

// The leaves come first, from the rarest on, and then the inner nodes in the order of their making.
typedef struct {
    int weights[2 * LITERAL_SYMBOLS];
    int parents[2 * LITERAL_SYMBOLS];
    int depths[2 * LITERAL_SYMBOLS];
    int leaves[LITERAL_SYMBOLS]; // By symbol, or -1.
    uint lengths[LITERAL_SYMBOLS];
} Tree;

// It returns the greatest depth.
INLINE int join_leaves(local Tree* tree, int count) {
    const int root = 2 * count - 2;
    int leaf = 0;
    int inner = count;
    for (int next = count; next <= root; ++next) {
        int weight = 0;
        for (int side = 0; side < 2; ++side) {
            const bool takes_leaf =
                leaf < count && (inner == next || tree->weights[leaf] <= tree->weights[inner]);
            const int child = takes_leaf ? leaf++ : inner++;
            tree->parents[child] = next;
            weight += tree->weights[child];
        }
        tree->weights[next] = weight;
    }
    int deepest = tree->depths[root] = 0;
    for (int node = root - 1; node >= count; --node) {
        tree->depths[node] = tree->depths[tree->parents[node]] + 1;
        deepest = max(deepest, tree->depths[node]);
    }
    return deepest + 1;
}

// Turns `codes` from counts into those of a Band. At least two counts are not 0.
INLINE void make_codes(local Tree* tree, local uint* codes, int symbols) {
    FOR_EACH_SHARE (symbol, symbols, 1) {
        const uint count = codes[symbol];
        int rarer = 0;
        for (int other = 0; other < symbols; ++other)
            rarer += codes[other] != 0 && codes[other] < count + (other < symbol);
        tree->leaves[symbol] = count != 0 ? rarer : -1;
        if (count != 0)
            tree->weights[rarer] = count;
    }
    GROUP_WAIT();
    if (MEMBER == 0) {
        int count = 0;
        for (int symbol = 0; symbol < symbols; ++symbol)
            count += codes[symbol] != 0;
        // This ends at the latest when all weights are equal, which gives 9 bits.
        for (int least = 2; join_leaves(tree, count) > LONGEST_CODE; least *= 2)
            for (int leaf = 0; leaf < count && tree->weights[leaf] < least; ++leaf)
                tree->weights[leaf] = least;
    }
    GROUP_WAIT();
    FOR_EACH_SHARE (symbol, symbols, 1) {
        const int leaf = tree->leaves[symbol];
        tree->lengths[symbol] = leaf < 0 ? 0 : tree->depths[tree->parents[leaf]] + 1;
    }
    GROUP_WAIT();
    FOR_EACH_SHARE (symbol, symbols, 1) {
        const uint length = tree->lengths[symbol];
        uint code = 0;
        for (int other = 0; other < symbols; ++other) {
            const uint shorter = tree->lengths[other];
            if (shorter != 0 && shorter < length + (other < symbol))
                code += 1 << (length - shorter);
        }
        codes[symbol] = reversed(code, length) << 4 | length;
    }
    GROUP_WAIT();
}
