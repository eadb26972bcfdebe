#pragma once

#include "base/os/descriptor.hpp"
#include "base/os/signals.hpp"

#include <optional>
#include <string>

namespace clfilter {

/// An empty, private folder that goes with this object. Its name is one of a few fixed ones, so the
/// next run takes over what a killed one has left.
class ScratchFolder {
public:
    /// False if there can be none in `place`.
    bool claim_in(const std::string& place);

    [[nodiscard]] std::string path() const { return name_ ? name_->path() : ""; }

private:
    Descriptor lock_;
    std::optional<ScratchName> name_; ///< After `lock_`: it goes while the lock still holds.
};

/// Whether the file system of `place` has so many bytes free, and lets its files be run.
bool can_hold_programs(const std::string& place, std::size_t bytes);

/// The path of a new, empty and private folder. A file Error if there can be none.
std::string make_temporary_folder();

} // namespace clfilter
