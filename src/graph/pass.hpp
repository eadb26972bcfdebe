#pragma once

#include "graph/footprint.hpp"
#include "graph/rules.hpp"
#include "graph/values.hpp"

#include <optional>
#include <variant>

namespace clfilter {

/// Rows from `begin` up to, but without, `end`.
struct RowRange {
    int begin = 0;
    int end = 0;

    [[nodiscard]] int size() const { return end - begin; }
    friend bool operator==(RowRange, RowRange) = default;
};

/// The part of an input that a pass reads. The default is the same rows and columns that it writes.
struct Reach {
    /// The input rows for a range of output rows. They may lie outside the image, and must not move
    /// up as the output rows move down.
    std::function<RowRange(RowRange)> rows = [](RowRange same) { return same; };
    int overlap = 0; ///< About how many of those rows the range above has read too.
    int margin = 0;  ///< Pixels read beyond the left and right edges.
    Border border = Border::clamp;

    static Reach halo(int columns, int rows, Border border) {
        return {[rows](RowRange r) {
                    return RowRange{r.begin - rows, r.end + rows};
                },
                2 * rows, columns, border};
    }
    static Reach whole(int height) {
        return {[height](RowRange) { return RowRange{0, height}; }};
    }
};

/// A kernel takes a plane as the parameters NAME_data and NAME_info, and an array as NAME.
struct Input {
    std::string name;
    NodeId node = 0;
    Reach reach;
    Placement placement;
    Meaning meaning = Meaning::shades;

    Input(std::string name, const Plane& plane, Reach reach = {})
        : name(std::move(name)), node(plane.node), reach(std::move(reach)),
          placement(plane.placement), meaning(plane.meaning) {}
    Input(std::string name, const Array& array)
        : name(std::move(name)), node(array.node), reach(Reach::whole(1)) {}
};

/// An `int`, a `float` or a table, for the kernel's parameter of that name.
struct Constant {
    std::string name;
    std::variant<std::int32_t, float, Table> value;
};

/// What one work-item covers, and how many items make a group.
struct Tile {
    int columns = 1;
    int rows = 1;
    std::array<int, 2> group{1, 1};
    /// False if `rows` follows a radius. Items then share the rows evenly (EVEN_Y), and one program
    /// serves every height.
    bool rows_compiled_in = true;
};

/// The kernel NAME of `kernels/FAMILY/NAME.cl`. It takes the pass's output under the name "out".
struct KernelCall {
    std::string name; ///< "FAMILY/NAME"
    std::vector<std::string> defines;
    int columns = 0; ///< The work across one row, in the kernel's own unit: samples or pixels.
    Tile tile;
    int array_rows = 1; ///< The rows of work, if the output is an array and so has none.
    /// If more than 1, the kernel goes over the whole image that often, with the argument "round",
    /// and may read what earlier rounds wrote.
    int rounds = 1;
    /// The bytes at the start of its array that are zero before it runs.
    std::size_t cleared_bytes = 0;
    /// About how many plain copies of its largest plane a CPU could make in its time, at 8 bits.
    /// That only decides whether a GPU is worth starting, so a factor of two is near enough.
    double effort = 3;
    /// What the user wrote, if `defines` has code of theirs that a build error would be about.
    std::string users_text;

    void define(const std::string& macro, int value) {
        defines.push_back(macro + "=" + std::to_string(value));
    }
    void define_if(bool wanted, const std::string& macro) {
        if (wanted)
            defines.push_back(macro);
    }
    /// For a kernel whose items work together: a group makes `share` of the columns.
    void give_each_group(int share) {
        columns = (columns + share - 1) / share * tile.group[0];
        tile.columns = 1;
    }
};

/// Work on the host, from arrays to an array: from histograms to tables. One without inputs brings
/// in bytes that belong to this image alone. `output` starts as zeros.
struct HostCall {
    std::function<void(const std::vector<Bytes>& inputs, Bytes& output)> run;
};

class Executor;
class PassRunner;

/// What the floats of a plane are to count in.
enum class Unit {
    white, ///< White is 1.
    own,   ///< They are the very numbers that were written.
};

/// Work that launches kernels in its own way, as a user's kernel does.
class ExternalWork {
public:
    virtual ~ExternalWork() = default;

    [[nodiscard]] virtual std::shared_ptr<PassRunner> start(Executor& executor) const = 0;
    /// What it takes beside its inputs and its output. `host` leaves out `device`.
    [[nodiscard]] virtual Footprint footprint(int strip_rows, const DeviceTraits& device) const = 0;
    /// Whether it may be given a strip at a time, and not only the whole image.
    [[nodiscard]] virtual bool streams() const = 0;
    /// Whether its picture has fewer bits a sample than the one that it was given.
    [[nodiscard]] virtual bool loses_bits() const = 0;
    /// Its plane again in floats, if it has the numbers from before they were rounded and clipped.
    virtual std::optional<Plane> unrounded(Graph& graph, Unit unit) const = 0;
};

struct ExternalCall {
    std::shared_ptr<const ExternalWork> work;
};

/// Where rows enter a graph, and where they leave it. Each kind is numbered from 0.
struct Source {
    int index = 0;
};
struct Sink {
    int index = 0;
};

/// Where an array leaves a graph. Its length may be known only on the device, so `read` fetches the
/// parts that it wants. Such sinks run first, in their order, so one can throw before any row
/// leaves.
struct ArraySink {
    static constexpr std::size_t largest_fetch = 1 << 20;
    /// Its result is good until the next call.
    using Fetch =
        std::function<std::span<const std::uint8_t>(std::size_t offset, std::size_t size)>;

    std::function<void(const Fetch&)> read;
    /// From the array's first word, how far `read` will fetch. If it is not set, to the end.
    std::function<std::size_t(std::uint32_t first_word)> used_bytes;
};

/// Any number of bytes. They are good until the next fetch, and lie in `room` if they take several.
inline std::span<const std::uint8_t> fetch_whole(const ArraySink::Fetch& fetch, std::size_t offset,
                                                 std::size_t size, Bytes& room) {
    if (size <= ArraySink::largest_fetch)
        return fetch(offset, size);
    room.resize(size);
    for (std::size_t at = 0; at < size; at += ArraySink::largest_fetch)
        std::ranges::copy(fetch(offset + at, std::min(ArraySink::largest_fetch, size - at)),
                          &room[at]);
    return room;
}

/// One step of a filter, as data. The engine decides on buffers, strips and launches.
struct Pass {
    std::variant<KernelCall, HostCall, ExternalCall, Source, Sink, ArraySink> call;
    std::vector<Input> inputs;
    std::vector<Constant> constants;
    std::variant<Extent, ArrayExtent> output;

    /// Null if the output is an array.
    [[nodiscard]] const Extent* plane() const { return std::get_if<Extent>(&output); }
    /// To the scheduler an array is one row.
    [[nodiscard]] int height() const { return plane() ? plane()->height : 1; }

    /// Whether it is a user's kernel that is given more bits than it keeps.
    [[nodiscard]] bool loses_bits() const {
        const auto* external = std::get_if<ExternalCall>(&call);
        return external && external->work->loses_bits();
    }
    /// Whether it must make all of its rows in one launch.
    [[nodiscard]] bool runs_at_once() const {
        const auto* external = std::get_if<ExternalCall>(&call);
        const auto* kernel = std::get_if<KernelCall>(&call);
        return (external && !external->work->streams()) || (kernel && kernel->rounds > 1);
    }
};

} // namespace clfilter
