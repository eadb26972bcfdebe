// From a block's coefficients to 4x4 or 2x2 samples, with the Independent JPEG Group's
// arithmetic for those. Rows beyond the new size become zeros.

#pragma once

#include "jpeg/blocks.cl"

// Down the columns of a block, to `side` rows, which is 4 or 2. `bits` is that for 8 rows.
INLINE void reduce_columns(uint8* rows, int side, int bits) {
    uint8 made[4] = {(uint8)0, (uint8)0, (uint8)0, (uint8)0};
    if (side == 4) {
        const uint8 level = rows[0] << 14;
        const uint8 bend = rows[2] * 15137u - rows[6] * 6270u;
        const uint8 outer = rows[1] * 20995u + rows[3] * 7373u - rows[5] * 4926u - rows[7] * 4176u;
        const uint8 inner = rows[1] * 8697u - rows[3] * 17799u + rows[5] * 11893u - rows[7] * 1730u;
        made[0] = descale(level + bend + outer, bits + 1);
        made[1] = descale(level - bend + inner, bits + 1);
        made[2] = descale(level - bend - inner, bits + 1);
        made[3] = descale(level + bend - outer, bits + 1);
    } else {
        const uint8 level = rows[0] << 15;
        const uint8 slope = rows[1] * 29692u - rows[3] * 10426u + rows[5] * 6967u - rows[7] * 5906u;
        made[0] = descale(level + slope, bits + 2);
        made[1] = descale(level - slope, bits + 2);
    }
    UNROLL
    for (int k = 0; k < 4; ++k) {
        rows[k] = made[k];
        rows[k + 4] = 0;
    }
}
