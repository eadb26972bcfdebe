#include "user_kernel/readings/readings.hpp"

namespace clfilter {

Choice refine(Executor& executor, Binder& binder, Choice choice) {
    Reading reading(executor, binder, std::move(choice));
    if (reading.kernel().output) {
        choose_levels(reading);
        choose_grey_image(reading);
        choose_alpha(reading);
        choose_start(reading);
        choose_each_channel(reading);
    }
    return reading.choice();
}

void doubt_readings(Reading& reading, const Coverage& cover) {
    doubt_start(reading, cover);
    doubt_enlargement(reading);
    doubt_channels(reading);
    doubt_levels(reading);
    doubt_alpha(reading);
}

} // namespace clfilter
