// Exact sums over a square. The host defines SUM as uint or ulong, whichever holds the largest.

#pragma once

#include "prelude/vector.cl"

typedef VEC(SUM) sums;
