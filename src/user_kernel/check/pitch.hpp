#pragma once

#include "user_kernel/check/trial.hpp"

namespace clfilter {

/// What follows the kernel's name in a sentence, if it uses a wrong row pitch: equal rows then come
/// out shifted against each other, or the rows run together.
std::optional<std::string> find_wrong_pitch(const Binding& binding, PixelTrial& trial,
                                            const Coverage& cover);

} // namespace clfilter
