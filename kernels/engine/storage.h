// What the host and the kernels that convert a user's pixels agree on.

#pragma once

// What a conversion finds, as places in an array of counters.
enum {
    TALLY_TRANSLUCENT, // Not 0 if some alpha is not white.
    TALLY_NOT_NUMBER,  // Not 0 if some colour is NaN.
    TALLY_INEXACT,     // Not 0 if some integer is too large for a float.
    TALLY_OUT_OF_TYPE, // Not 0 if some colour does not fit the integers that it becomes.
    TALLY_SAMPLED,     // Colours that were looked at for the next two.
    TALLY_BELOW_BLACK,
    TALLY_ABOVE_WHITE,
    TALLY_COUNT
};

// Where the alpha of a conversion's result comes from.
enum {
    ALPHA_CARRIED, // From its input.
    ALPHA_OPAQUE,
    ALPHA_OF_PLANE,     // From the plane `alpha`.
    ALPHA_UNLESS_OPAQUE // The same, but `found` tells whether that plane need be read.
};
