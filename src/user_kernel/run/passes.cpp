#include "user_kernel/run/passes.hpp"

#include "user_kernel/run/staged_launch.hpp"

namespace clfilter {
namespace {

Footprint footprint_on(const UserCall& call, int rows, const DeviceTraits& device) {
    const UserKernel& kernel = call.kernel;
    const UserLaunch launch = kernel.launch_for({call.size.width, rows}, call.border).launch;
    const bool needs_spare = kernel.repeat > 1 && kernel.in_place();
    return StagedLaunch::footprint(launch, device) +
           Footprint{.device = needs_spare ? launch.arguments[kernel.input.value()].size : 0};
}

class LaunchWork : public ExternalWork {
public:
    explicit LaunchWork(UserCall call) : call_(std::move(call)) {}

    [[nodiscard]] std::shared_ptr<PassRunner> start(Executor& executor) const override {
        return start_launch(executor, call_);
    }
    [[nodiscard]] Footprint footprint(int /*strip_rows*/,
                                      const DeviceTraits& device) const override {
        return footprint_on(call_, call_.size.height, device);
    }
    [[nodiscard]] bool streams() const override { return false; }
    [[nodiscard]] bool loses_bits() const override { return false; }
    std::optional<Plane> unrounded(Graph& /*graph*/, Unit /*unit*/) const override { return {}; }

private:
    UserCall call_;
};

class PlaneWork : public ExternalWork {
public:
    PlaneWork(std::shared_ptr<const Product> product, Feed feed, Shape shape)
        : product_(std::move(product)), feed_(std::move(feed)), shape_(shape) {}

    [[nodiscard]] const std::shared_ptr<const Product>& product() const { return product_; }

    [[nodiscard]] std::shared_ptr<PassRunner> start(Executor& executor) const override {
        if (product_->held.size.width > longest_side)
            throw Error(Fault::file, "{} makes a buffer of {} numbers, and a row has at most {}",
                        product_->held.label, product_->held.size.width, longest_side);
        return product_->stream ? start_stream(executor, product_->stream->first, feed_)
                                : start_load(executor, feed_, shape_);
    }
    [[nodiscard]] Footprint footprint(int strip_rows, const DeviceTraits& device) const override {
        if (!product_->stream)
            return {};
        const UserCall& call = product_->stream->first;
        return footprint_on(
            call, std::min(strip_rows + 2 * call.kernel.halo.value(), call.size.height), device);
    }
    [[nodiscard]] bool streams() const override { return true; }
    [[nodiscard]] bool loses_bits() const override { return product_->loses_bits; }
    std::optional<Plane> unrounded(Graph& graph, Unit unit) const override {
        // Floats that were given as such go back as they came, whatever the kernel's white is.
        if (!product_->held.storage.is_unrounded() || product_->format.is_float())
            return std::nullopt;
        return add_plane_of(graph, product_, unit);
    }

private:
    std::shared_ptr<const Product> product_;
    Feed feed_;
    Shape shape_;
};

} // namespace

Feed Product::feed(std::vector<Input>& inputs, const std::optional<Reach>& alpha_reach) const {
    Feed result{.input = static_cast<int>(inputs.size()),
                .held = held,
                .restores_alpha = alpha_reach && !held.has_own_alpha};
    inputs.emplace_back("launch", launch);
    if (alpha_reach && alpha) {
        result.alpha = static_cast<int>(inputs.size());
        result.alpha_was_stored = alpha_was_stored;
        inputs.emplace_back("alpha", *alpha, *alpha_reach);
    }
    return result;
}

Array add_launch(Graph& graph, UserCall call, std::vector<Input> inputs) {
    return graph.add_array({.call = ExternalCall{std::make_shared<LaunchWork>(std::move(call))},
                            .inputs = std::move(inputs),
                            .output = ArrayExtent{}});
}

Plane add_plane_of(Graph& graph, const std::shared_ptr<const Product>& product,
                   std::optional<Unit> unit) {
    const Held& held = product->held;
    std::vector<Input> inputs;
    const bool is_stretched = product->alpha && product->alpha->height != held.size.height;
    Feed feed =
        product->feed(inputs, is_stretched ? Reach::whole(product->alpha->height) : Reach());
    if (const auto& stream = product->stream) {
        const UserKernel& kernel = stream->first.kernel;
        inputs = {{"in", stream->second, graph.halo(0, kernel.halo.value() + kernel.pad.y)}};
        feed.alpha = feed.alpha ? std::optional(0) : std::nullopt;
        feed.alpha_was_stored = feed.alpha && kernel.input;
    }
    // Alpha is no number of the kernel's, so it keeps white at 1.
    const bool is_raw = unit == Unit::own && held.storage.white != 1 && !held.has_own_alpha;
    if (is_raw)
        feed.held.value().storage.white = 1;
    Plane plane =
        graph.add({.call = ExternalCall{std::make_shared<PlaneWork>(product, feed, graph.shape())},
                   .inputs = std::move(inputs),
                   .output = Extent{
                       held.size.width,
                       held.size.height,
                       {product->format.channels, unit ? Sample::f32 : product->format.sample}}});
    plane.placement = product->placement;
    plane.meaning = is_raw                    ? Meaning::counts
                    : plane.format.is_float() ? product->meaning
                                              : Meaning::shades;
    return plane;
}

std::shared_ptr<const Product> product_of(const Graph& graph, const Plane& plane) {
    const auto* external = std::get_if<ExternalCall>(&graph.nodes()[plane.node].call);
    const auto* work = external ? dynamic_cast<const PlaneWork*>(external->work.get()) : nullptr;
    return work ? work->product() : nullptr;
}

} // namespace clfilter
