// What the JPEG kernels are told, and how their arrays are laid out. Both the host and the kernels
// include this file.
//
// A block is 8x8 samples of one component. An MCU is the blocks of all components that cover the
// same pixels, and a block's slot is its turn within its MCU. A coefficient's place is its turn
// within its block, along the zigzag.

#pragma once

enum {
    MOST_SLOTS = 10,
    QUICK_BITS = 10,
    // An array that kernels make begins with this many bytes, whose first word is its status or its
    // length.
    HEAD_BYTES = 128,
    // The elements that one group adds up.
    SUM_CHUNK = 1024,
};

// The bits of a status. Any of them means that the host must decode the file.
enum {
    STATUS_UNSYNCHRONIZED = 1,
    STATUS_DAMAGED = 2,
    STATUS_OUT_OF_RANGE = 4, // libjpeg-turbo's C and its SIMD code may differ on such values.
};

// The index within a block of each place, from figure A.6 of ITU-T T.81.
#define ZIGZAG                                                                                     \
    0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5, 12, 19, 26, 33, 40, 48, 41, 34, 27,    \
        20, 13, 6, 7, 14, 21, 28, 35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,  \
        58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63

typedef struct {
    int steps[64]; // Of quantization, row by row.
    int across;    // Its blocks in an MCU.
    int down;
    int side;  // Of the samples that a block is decoded to: 8, or fewer for a smaller picture.
    int width; // Its samples that belong to the picture.
    int height;
    int start; // Where its rows lie in the array of samples. They are padded to whole MCUs.
    int pitch;
} Component;

typedef struct {
    int component;
    int column; // Of its block, among that component's in the MCU.
    int row;
    int back; // How many blocks earlier that component had its last.
} Slot;

typedef struct {
    Component components[3];
    Slot slots[MOST_SLOTS];
    int slot_count;
    int slot_components; // Each slot's component, in two bits each.
    int mcus_across;
    int mcus_down;
    int blocks;
} Frame;

// A Huffman table, for decoding.
typedef struct {
    // By the next bits: length << 8 | symbol, or 0 if the code is longer than they are.
    unsigned short quick[1 << QUICK_BITS];
    int limits[17];  // By length: the first 16 bits that begin a longer code.
    int offsets[17]; // By length: what to add to a code for its index in `symbols`.
    unsigned char symbols[256];
} Decoder;

typedef struct {
    Decoder of[3][2]; // By component, and then DC and AC.
    unsigned char zigzag[64];
} Decoders;

// A state is all that a reader needs to go on from near a bit: how far past it the next code
// begins, the slot and the place. State 0 is the beginning of an MCU.
#define STATE(skipped, slot, place) ((skipped) | (slot) << 8 | (place) << 16)
#define NO_STATE 0xFFFFFFFFU

// A stretch of coded bits for one work-item. It ends where the next begins.
typedef struct {
    unsigned start;
    int interval;   // Of restarts. A file without any is one interval.
    int first;      // The interval's first piece.
    unsigned guess; // Of its state, or NO_STATE.
} Piece;

// All that is uploaded of a file. Its pieces follow, then one that marks the end, and then its
// bits.
typedef struct {
    Frame frame;
    Decoders decoders;
    int pieces;
    int interval_blocks;
    int bits_at; // In bytes from the start of this struct.
} Scan;

// What `synchronize` knows of a piece.
typedef struct {
    unsigned entry;
    unsigned exits[2]; // Rounds take turns, so that none writes what another item still reads.
    unsigned unused;
} Progress;

// All that is uploaded to encode a picture.
typedef struct {
    Frame frame;
    unsigned codes[3][2][256]; // By component, DC and AC, and symbol: code << 8 | length.
} Codebook;

// A block that is ready to be coded has 9 parts of 16 bytes. The first eight have its coefficients
// by place, as shorts. The last begins with two words that tell, from the top bit of the first on,
// which AC places are not zero. So that a GPU's items store side by side, blocks are in groups,
// which have each part of all their blocks together.
enum { CODED_PARTS = 9, CODED_GROUP = 32 };
