// A row as blocks of LANES samples, whatever channels they belong to: a sample's left neighbour is
// CHANNELS samples back. One kernel source serves both shapes through these:
//
//   block                   LANES samples, as stored
//   load_block(at, shift)   the block `shift` samples after the block-aligned `at`; a constant
//   shift store_block(at, b) keep_alpha(b, source)   the colours of `b` with the alpha of `source`
//
//   lanes                   a block with each sample twice as wide, unsigned and in some order.
//                           + - and * by a number work while no lane leaves its range.
//   widen(b), narrow(l)     narrow needs lanes of at most WHITE
//   splat(n), lanes_min(a, b), lanes_max(a, b)

#pragma once

#include "sample.cl"

#ifdef SHAPE_GPU
#include "block_gpu.cl"
#else
#include "block_cpu.cl"
#endif

#define FOR_EACH_BLOCK(i, output) FOR_EACH_STEP(i, (output).width* CHANNELS, LANES)
