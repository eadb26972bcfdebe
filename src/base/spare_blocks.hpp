#pragma once

#include "base/os/subprocess.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace clfilter {

/// Keeps blocks of memory that are slow to make, for whoever next wants one of the same size. It
/// must be owned by a shared_ptr.
class SpareBlocks : public std::enable_shared_from_this<SpareBlocks> {
public:
    using Block = std::shared_ptr<std::uint8_t>;
    struct Most {
        std::size_t blocks = SIZE_MAX;
        std::size_t bytes = SIZE_MAX;
    };

    explicit SpareBlocks(Most most) : most_(most) {}

    /// A spare one, or else a new one from `make`. It comes back once it is let go of.
    Block take(std::size_t size, const std::function<Block()>& make);
    void clear();

private:
    void give_back(const Block& block, std::size_t size);

    Most most_;
    int process_ = own_process_id();
    std::mutex mutex_;
    std::size_t size_ = 0; ///< Of each spare block: the last that was asked for.
    std::vector<Block> spare_;
};

} // namespace clfilter
