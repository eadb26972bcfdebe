#include "user_kernel/run/user_pass.hpp"

#include "base/text.hpp"
#include "filters/passes/mix.hpp"
#include "user_kernel/run/passes.hpp"

namespace clfilter {
namespace {

/// A picture that a kernel is to be given.
struct Given {
    Plane plane;
    std::shared_ptr<const Product> product; ///< Null unless a user's kernel has made it.

    Given(const Graph& graph, const Plane& plane)
        : plane(plane), product(product_of(graph, plane)) {}

    /// What a built-in filter would get, if the chain did not keep floats.
    [[nodiscard]] Sample depth() const { return (product ? product->format : plane.format).sample; }
    [[nodiscard]] bool is_unrounded() const {
        return product ? product->held.storage.is_unrounded() : plane.format.is_float();
    }
};

bool is_deep(const Storage& storage) {
    return storage.white > 255 || storage.sample > Scalar::f16 ||
           (storage.white == 1 && storage.sample != Scalar::f16);
}

/// Whether `wanted` can take the very numbers that a kernel has left.
bool agrees(const Given& given, const Storage& wanted, bool scale_is_stated) {
    if (!given.product || given.product->is_array)
        return false;
    const Storage& held = given.product->held.storage;
    return held.sample == wanted.sample && held.layout == wanted.layout &&
           (held.white == wanted.white || !(scale_is_stated || wanted.texel || held.texel));
}

/// The white at which `wanted` gets a picture's numbers as they are, where that is called for.
std::optional<int> unchanged_white(const Given& given, const Storage& wanted,
                                   bool scale_is_stated) {
    if (agrees(given, wanted, scale_is_stated))
        return given.product->held.storage.white;
    const Meaning meaning = given.plane.meaning;
    if (!scale_is_stated &&
        (is_real(wanted.sample) ? meaning != Meaning::shades
                                : wanted.is_unrounded() && meaning == Meaning::file_integers))
        return 1;
    return std::nullopt;
}

class Planner {
public:
    Planner(Graph& graph, const Plane& in, const UserKernel& kernel)
        : graph_(graph),
          in_(graph, in), call_{kernel, {in.width, in.height}, graph.rules().border, graph.shape()},
          kernel_(call_.kernel) {}

    Plane run() && {
        adapt_to_input();
        call_.picture = feed(in_, kernel_.in, kernel_.scale_is_stated);
        for (NamedArgument& other : kernel_.named)
            if (!other.is_new)
                take(other);
        sizes_ = kernel_.launch_for(call_.size, call_.border);
        if (kernel_.repeat > 1 && sizes_.result != call_.size)
            throw Error(Fault::file, "{} changes the picture's size, so it cannot have @repeat",
                        kernel_.entry.label);
        launch_ = add_launch(graph_, call_, std::move(inputs_));

        // All are made before any is named, since a name may also be one that it was given.
        std::vector<std::pair<std::string, Plane>> names;
        for (const NamedArgument& other : kernel_.named)
            if (other.is_new || other.changes)
                names.emplace_back(other.name, plane_of(product_in(other)));
        for (const auto& [name, plane] : names)
            graph_.name(name, plane);
        if (kernel_.output)
            return plane_of(result());
        // It runs even if nothing reads its buffers.
        graph_.add_sink(launch_, {.read = [](const ArraySink::Fetch&) {}});
        return in_.plane;
    }

private:
    void adapt_to_input() {
        if (in_.is_unrounded())
            kernel_.in.use_float_texels();
        if (in_.is_unrounded() ||
            (!kernel_.in_place() && (graph_.rules().keeps_floats || kernel_.precedes_kernel)))
            kernel_.out.use_float_texels();
        for (NamedArgument& other : kernel_.named)
            if (other.is_new)
                other.storage.use_float_texels();
        const bool is_stated = kernel_.scale_is_stated;
        if (const auto white = unchanged_white(in_, kernel_.in, is_stated);
            white && kernel_.input) {
            take_scale(kernel_.in.sample, *white);
            kernel_.in.white = *white;
        }
        for (const NamedArgument& other : kernel_.named)
            if (!other.is_new && !other.is_array && !is_stated && !kernel_.real_white)
                if (const Given given(graph_, graph_.picture("@" + other.name));
                    is_real(other.storage.sample) && agrees(given, other.storage, false))
                    take_scale(other.storage.sample, given.product->held.storage.white);
    }

    /// It gets numbers of this type as they are, so all of their kind that it reads and writes are
    /// on their scale.
    void take_scale(Scalar sample, int white) {
        const auto follow = [&](Storage& storage) {
            if (!storage.texel &&
                (storage.sample == sample || (is_real(storage.sample) && is_real(sample)) ||
                 (white == 1 && !is_real(sample) && storage.is_unrounded())))
                storage.white = white;
        };
        follow(kernel_.in);
        follow(kernel_.out);
        for (NamedArgument& other : kernel_.named)
            follow(other.storage);
        if (is_real(sample))
            kernel_.real_white = white;
    }

    Feed feed(const Given& given, const Storage& wanted, bool scale_is_stated) {
        if (!given.product || given.product->is_array) {
            inputs_.emplace_back("in", given.plane, Reach::whole(given.plane.height));
            return {.input = static_cast<int>(inputs_.size()) - 1};
        }
        const bool is_as_wanted = agrees(given, wanted, scale_is_stated);
        const auto& alpha = given.product->alpha;
        std::optional<Reach> alpha_reach;
        if (!is_as_wanted || kernel_.alpha != AlphaSource::input)
            alpha_reach = Reach::whole(alpha ? alpha->height : 1);
        Feed result = given.product->feed(inputs_, alpha_reach);
        result.is_as_wanted = is_as_wanted;
        return result;
    }

    void take(NamedArgument& other) {
        const Given given(graph_, graph_.picture("@" + other.name));
        const auto refuse = [&](Fault fault, const std::string& is, const std::string& wanted) {
            throw Error(fault, "{}: {} is {}, but it needs {}", kernel_.entry.label,
                        quote("@" + other.name), is, wanted);
        };
        if (other.is_array) {
            if (!given.product || !given.product->is_array)
                refuse(Fault::kernel, "a picture", "a buffer");
            const Held& held = given.product->held;
            const Scalar type = held.storage.sample;
            const Scalar wanted = other.storage.sample;
            if (size_of(type) != size_of(wanted) || is_real(type) != is_real(wanted))
                refuse(Fault::kernel,
                       fmt::format("a buffer of {}", scalar_names.at(static_cast<int>(type))),
                       fmt::format("one of {}", scalar_names.at(static_cast<int>(wanted))));
            other.bytes = held.size.width * size_of(type);
            call_.named[other.index] = given.product->feed(inputs_, std::nullopt);
            return;
        }
        const ImageSize size{given.plane.width, given.plane.height};
        if (other.storage.texel)
            other.size = size;
        else if (size != call_.size)
            refuse(Fault::file, fmt::format("{}x{}", size.width, size.height),
                   fmt::format("its input's size, {}x{}", call_.size.width, call_.size.height));
        if (given.is_unrounded())
            other.storage.use_float_texels();
        other.storage.white =
            unchanged_white(given, other.storage, kernel_.scale_is_stated && !given.product)
                .value_or(other.storage.white);
        call_.named[other.index] = feed(given, other.storage, false);
    }

    /// What the kernel writes to `held`, as a picture that is made from `source`.
    [[nodiscard]] Product picture(Held held, const Given& source, const Storage& taken_as,
                                  AlphaSource alpha) const {
        const Storage& storage = held.storage;
        const bool had_alpha = source.plane.format.has_alpha();
        const bool keeps_bits = is_deep(taken_as) && is_deep(storage);
        const Sample depth = source.depth();
        held.label = kernel_.entry.label;
        held.has_own_alpha =
            storage.channels() == 4 &&
            (alpha == AlphaSource::kernel || (alpha == AlphaSource::filtered && had_alpha));
        Product product{.launch = launch_, .held = held};
        if (had_alpha && !held.has_own_alpha) {
            const bool is_inherited =
                source.product && source.product->alpha && !source.product->stream;
            product.alpha = is_inherited ? source.product->alpha : source.plane;
        }
        product.format = {(storage.layout == Layout::gray ? 1 : 3) +
                              (had_alpha || held.has_own_alpha ? 1 : 0),
                          depth == Sample::f32 && storage.is_unrounded() ? depth
                          : keeps_bits && depth != Sample::u8            ? Sample::u16
                                                                         : Sample::u8};
        const auto holds_bits = [&](const Storage& each) {
            return is_deep(each) || (depth == Sample::f32 && is_real(each.sample));
        };
        product.loses_bits = depth != Sample::u8 && !(holds_bits(taken_as) && holds_bits(storage));
        product.placement = source.plane.placement.then(
            {.across = {1.0 * source.plane.width / held.size.width, 0},
             .down = {0, 1.0 * source.plane.height / held.size.height}});
        product.meaning = is_real(storage.sample) || storage.white != 1
                              ? std::min(source.plane.meaning, Meaning::counts)
                              : source.plane.meaning;
        return product;
    }

    [[nodiscard]] Product product_in(const NamedArgument& other) {
        Held held{.label = kernel_.entry.label, .argument = other.index, .storage = other.storage};
        if (other.is_array) {
            const std::size_t count =
                sizes_.launch.arguments[other.index].size / size_of(other.storage.sample);
            if (count > std::numeric_limits<int>::max() / sizeof(double))
                throw Error(Fault::file, "{}: {} has {} numbers, and the limit is {}", held.label,
                            quote(other.name), count,
                            std::numeric_limits<int>::max() / sizeof(double));
            held.storage = {Layout::gray, other.storage.sample, 1};
            held.told = held.size = {static_cast<int>(count), 1};
            return {.launch = launch_,
                    .held = held,
                    .format = {1, Sample::f32},
                    .meaning = Meaning::counts,
                    .is_array = true};
        }
        const Given source = other.is_new ? in_ : Given(graph_, graph_.picture("@" + other.name));
        held.pad = kernel_.pad_of(other);
        held.told = other.is_new ? sizes_.out : other.size.value_or(sizes_.in);
        held.size =
            other.is_new ? sizes_.result : ImageSize{source.plane.width, source.plane.height};
        Product product =
            picture(held, source, other.is_new ? kernel_.in : other.storage, kernel_.alpha);
        product.loses_bits = false;
        return product;
    }

    [[nodiscard]] Product result() {
        Product product = picture({.argument = kernel_.output.value(),
                                   .storage = kernel_.out,
                                   .told = sizes_.out,
                                   .pad = kernel_.output_pad(),
                                   .size = sizes_.result},
                                  in_, kernel_.in, kernel_.alpha);
        product.alpha_was_stored = kernel_.input && !call_.picture.held;
        // Where the picture is whole on the device anyway, strips would save nothing.
        if (kernel_.halo && (!in_.product || in_.product->stream)) {
            UserCall call = call_;
            call.picture = {};
            product.stream = {call, graph_.unrounded(in_.plane, Unit::white)};
        }
        return product;
    }

    Plane plane_of(Product product) {
        const bool keeps_floats =
            graph_.rules().keeps_floats && product.held.storage.is_unrounded();
        return add_plane_of(graph_, std::make_shared<const Product>(std::move(product)),
                            keeps_floats ? std::optional(Unit::white) : std::nullopt);
    }

    Graph& graph_;
    Given in_;
    UserCall call_;
    UserKernel& kernel_;
    std::vector<Input> inputs_;
    PixelLaunch sizes_;
    Array launch_;
};

} // namespace

Plane add_user_pass(Graph& graph, const Plane& in, const UserKernel& kernel) {
    return Planner(graph, in, kernel).run();
}

Plane add_pass_for_each_channel(Graph& graph, const Plane& in, const UserKernel& kernel) {
    if (in.format.channels == 1)
        return add_user_pass(graph, in, kernel);
    Plane result = add_user_pass(graph, add_channels(graph, in, {0}), kernel);
    const bool resizes = result.width != in.width || result.height != in.height;
    for (int c = 1; c < in.format.channels; ++c) {
        Plane part = add_channels(graph, in, {c});
        if (c < in.format.colours() || kernel.alpha != AlphaSource::input || resizes)
            part = add_user_pass(graph, part, kernel);
        result =
            add_appended(graph, result, c, add_reformat(graph, part, {1, result.format.sample}));
    }
    return result;
}

} // namespace clfilter
