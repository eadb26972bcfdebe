// The pixel format. The host defines CHANNELS and DEPTH.

#pragma once

#include "plane.cl"

#if DEPTH == 8
typedef uchar sample;
#define WHITE 255
#else
typedef ushort sample;
#define WHITE 65535
#endif

#define HAS_ALPHA (CHANNELS == 2 || CHANNELS == 4)
#define COLOURS (CHANNELS - HAS_ALPHA)
