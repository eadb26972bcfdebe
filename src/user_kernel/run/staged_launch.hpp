#pragma once

#include "engine/executor.hpp"
#include "engine/guarded_buffer.hpp"
#include "user_kernel/run/user_kernel.hpp"

namespace clfilter {

/// A write outside one of a kernel's buffers.
struct Overrun {
    int argument = 0;
    Breach breach;
};

/// The least bytes of each guard band of a buffer, on any device but a simulator.
std::size_t band_around(const UserArgument& argument);

/// A user's launch with its arguments on the device, each buffer between two guard bands.
class StagedLaunch {
public:
    /// Gives a band its content. It starts as zeros.
    using BandFill = std::function<void(int argument, Side side, std::span<std::uint8_t> band)>;

    /// Whether a later launch of the kernel may get the same buffers, with their bands as they are.
    enum class Memory { fresh, kept };

    /// The arguments in `borrowed` are only read, and get those buffers in place of their own.
    StagedLaunch(Executor& executor, const EntryPoint& entry, const UserLaunch& launch,
                 const BandFill& fill = {}, std::map<int, Buffer> borrowed = {},
                 Memory memory = Memory::fresh);

    /// `host` leaves out `device`.
    static Footprint footprint(const UserLaunch& launch, const DeviceTraits& device);

    /// The memory of a buffer, or what an image or three planes are copied from and to.
    [[nodiscard]] const Buffer& buffer(int argument) const;
    /// Gives a buffer or an image its first content again, or another.
    void fill_argument(int index, const UserArgument& argument);
    /// Runs the kernel and waits for it.
    void run();
    [[nodiscard]] Bytes read(int argument) const;
    [[nodiscard]] std::optional<Overrun> overrun() const;

private:
    struct StagedImage {
        int argument;
        Texture texture;
        bool writable;
    };

    void allocate(int index, const UserLaunch& launch, const BandFill& fill, Memory memory);
    void copy_planes(bool back);

    Executor& executor_;
    std::string label_;
    Kernel& kernel_;
    std::vector<NdRange> ranges_;
    std::map<int, std::shared_ptr<GuardedBuffer>> memory_;
    std::map<int, Buffer> unguarded_;                       ///< Borrowed, or three planes together.
    std::vector<std::pair<std::vector<int>, bool>> planes_; ///< And whether they are written.
    std::vector<StagedImage> images_;
    std::vector<Argument> arguments_;
};

/// "my.cl: kernel 'k' writes up to 4 bytes past the end of 'out'"
std::string describe(const Overrun& overrun, const EntryPoint& entry, const UserLaunch& launch);

} // namespace clfilter
