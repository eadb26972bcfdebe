// Each neighbour weighs 2^(space * distance^2 + colour * difference^2), where the difference is
// summed over the channels. Row j of the round window reaches half_widths[j] pixels to each side.

#include "common/weighted_mean.cl"

kernel void bilateral(INPUT(in), OUTPUT(out), global const int* restrict half_widths, int radius,
                      float space, float colour) {
    FOR_EACH_ROW (y, out) {
        FOR_EACH_RUN (x, out) {
            const Colours centre = load_colours(ROW(const sample, in, y), x, 0);
            Mean mean;
            clear_mean(&mean);
            for (int j = -radius; j <= radius; ++j) {
                global const sample* row = BORDER_ROW(sample, in, y + j);
                const int reach = half_widths[j + radius];
                for (int k = -reach; k <= reach; ++k) {
                    const Colours other = load_colours(row, x, k);
                    floats difference = fabs(other.channel[0] - centre.channel[0]);
                    UNROLL for (int c = 1; c < CHANNELS; ++c) difference +=
                        fabs(other.channel[c] - centre.channel[c]);
                    add_to_mean(
                        &mean, other,
                        power_of_two(colour * difference * difference + space * (j * j + k * k)));
                }
            }
            store_mean(ROW(sample, out, y), x, mean);
        }
    }
}
