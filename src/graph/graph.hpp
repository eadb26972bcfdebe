#pragma once

#include "graph/pass.hpp"
#include "graph/surroundings.hpp"
#include "image/colour/tagging.hpp"

#include <map>

namespace clfilter {

/// A GPU item's share of a row, in samples: a block (block.cl) and a vector (vector.cl).
constexpr int gpu_block = 16;
constexpr int gpu_vector = 4;

/// The passes for one image, from its sources to its sinks, in an order in which they can run.
class Graph {
public:
    struct Colours {
        ColourTagging tagging;
        std::optional<Sample> before_linear; ///< The type that `linear` made these floats from.
        bool is_hdr_light = false;           ///< Whether it made them from HDR.
    };
    /// A pass, and what later passes ask of its output.
    struct Node : Pass {
        /// Whether all of the output stays on the device, for the passes that follow a wait.
        enum class Kept { no, wanted, made };

        Kept kept = Kept::no;
        /// What its samples look like: as those of its first input, unless it was tagged anew.
        std::shared_ptr<const Colours> colours;
        int margin = 0;                       ///< Pixels to fill in beyond each side of a row.
        Border margin_border = Border::clamp; ///< The rule by which they are filled.
    };
    /// Makes the nodes that are wanted, and reads the array.
    using Evaluator = std::function<Bytes(const Graph&, const Array&)>;

    /// Without an evaluator, each wait gives zeros.
    Graph(const PixelRules& rules, Shape shape, Evaluator evaluator = {})
        : rules_(rules), shape_(shape), evaluator_(std::move(evaluator)) {}

    [[nodiscard]] const PixelRules& rules() const { return rules_; }
    [[nodiscard]] Shape shape() const { return shape_; }
    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
    /// About what the tables of its passes take on the host, before they are uploaded.
    [[nodiscard]] std::size_t held_bytes() const { return held_bytes_; }

    /// They must outlive the planning.
    void surround(Surroundings* surroundings) { surroundings_ = surroundings; }
    [[nodiscard]] Surroundings& surroundings() const;
    /// The step of a chain sets it, for the passes that its plan adds.
    void take_statistics(Over over) { over_ = over; }
    [[nodiscard]] Over over() const { return over_; }
    /// Lets later plans find `plane` as `@name`.
    void name(const std::string& name, const Plane& plane) { names_.insert_or_assign(name, plane); }
    /// The same for the picture of a file, which the surroundings then need not open.
    void name_file(const std::string& path, const Plane& plane) { files_.emplace(path, plane); }
    /// The plane that `@NAME` or a file's path stands for. A file is opened only once.
    Plane picture(const std::string& text);

    /// Says what `plane` looks like, and so all that is made from it. Nothing may have read it yet.
    void tag(const Plane& plane, Colours colours);
    [[nodiscard]] const Colours& colours_of(const Plane& plane) const;

    Plane add_source(const Extent& extent);
    void add_sink(const Plane& plane);
    void add_sink(const Array& array, ArraySink sink);
    /// The result has the placement and the meaning of the first input.
    Plane add(Pass pass);
    Array add_array(Pass pass);
    /// Of a plane of any type.
    Plane add_copy(const Plane& in);
    /// White stays white or, with `raw`, the colours keep their numbers. Both types are among those
    /// of pictures.
    Plane add_conversion(const Plane& in, Sample sample, bool raw = false);
    /// See `ExternalWork::unrounded`. Any other plane is returned as it is.
    Plane unrounded(const Plane& plane, Unit unit);
    /// A pass that makes each pixel from the same pixel of "in" alone, by runs (FOR_EACH_RUN).
    Plane add_point_pass(std::string name, const Plane& in, int out_channels,
                         std::vector<Constant> constants = {});

    /// Runs the passes that `result` needs, and gives its bytes, so that they can decide the rest
    /// of the plan. A source is read only once, so those that it needs stay whole on the device.
    /// So do the planes in `kept`; any other that is read again is made again.
    ///
    /// To size its memory, a chain is first rehearsed, with zeros for each result. A plan must then
    /// take the way that needs most.
    Bytes wait_for(const Array& result, const std::vector<Plane>& kept = {});
    /// Gives the results of the waits in advance. Their passes then stream like any others.
    void foretell(std::vector<Bytes> results) { foretold_ = std::move(results); }
    void rehearse() { is_rehearsal_ = true; }
    [[nodiscard]] bool is_rehearsal() const { return is_rehearsal_; }
    [[nodiscard]] bool has_waited() const { return waits_ > 0; }

    /// A call whose items make blocks of samples (FOR_EACH_BLOCK), `rows` rows at a time.
    [[nodiscard]] KernelCall block_call(std::string name, const Extent& extent, int rows = 1) const;
    /// The same for vectors of samples (FOR_EACH_VECTOR).
    [[nodiscard]] KernelCall vector_call(std::string name, const Extent& extent,
                                         int rows = 1) const;
    /// The same for runs of pixels (FOR_EACH_RUN), which it stores with `out_channels`.
    [[nodiscard]] KernelCall run_call(std::string name, const Extent& extent, int out_channels,
                                      int rows) const;
    /// A call whose items make single pixels (FOR_EACH_COLUMN).
    [[nodiscard]] KernelCall pixel_call(std::string name, const Extent& extent) const;

    /// The neighbours within `radius`, under the chain's border rule.
    [[nodiscard]] Reach halo(int radius) const { return halo(radius, radius); }
    [[nodiscard]] Reach halo(int columns, int rows) const {
        return Reach::halo(columns, rows, rules_.border);
    }
    /// Whether a blur of `format` must weight colour by alpha.
    [[nodiscard]] bool weights_by_alpha(PixelFormat format) const {
        return format.has_alpha() && rules_.alpha == Alpha::weighted;
    }
    /// Rows for an item of a pass that has little to do for each: a GPU needs several loads in
    /// flight.
    [[nodiscard]] int light_rows() const { return tuned(1, 4); }
    /// The value of a tuning constant for this graph's shape.
    template <typename T>
    [[nodiscard]] T tuned(T for_cpu, T for_gpu) const {
        return std::move(shape_ == Shape::cpu ? for_cpu : for_gpu);
    }

private:
    NodeId add_node(Pass pass);
    void provide_margins(Input& input);

    PixelRules rules_;
    Shape shape_;
    Evaluator evaluator_;
    bool is_rehearsal_ = false;
    Over over_ = Over::page;
    std::vector<Node> nodes_;
    Surroundings* surroundings_ = nullptr;
    std::map<std::string, Plane> names_;
    std::map<std::string, Plane> files_;
    std::vector<Bytes> foretold_;
    std::size_t waits_ = 0;
    int sources_ = 0;
    int sinks_ = 0;
    std::size_t held_bytes_ = 0;
};

/// Adds the passes that filter a plane, and gives the result. It never calls OpenCL. A file Error
/// if it does not suit this picture.
using Plan = std::function<Plane(Graph&, const Plane&)>;

} // namespace clfilter
