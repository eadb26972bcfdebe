#include "user_kernel/infer/pixel_arguments.hpp"

#include "base/controls.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace clfilter {
namespace {

using Kind = UserArgument::Kind;

bool holds_memory(const KernelParameter& parameter) {
    return parameter.kind == Kind::buffer || parameter.kind == Kind::image;
}

/// The greater, the likelier it is to hold the picture that goes in `direction`.
auto aptness(const Usage& usage, const KernelParameter& parameter, Direction direction) {
    const NameMeaning meaning = meaning_of(parameter.name());
    const bool named = meaning.direction == direction;
    const bool is_image = parameter.kind == Kind::image;
    return std::tuple(is_image, named || !meaning.is_table, named,
                      meaning.direction == Direction::unknown,
                      parameter.info.space != AddressSpace::constant,
                      parameter.info.read_only == (direction == Direction::in),
                      usage.assigned.contains(parameter.name()) == (direction == Direction::out));
}

/// One argument, or three planes. Empty if the option is not given, or is `none`.
std::vector<int> stated(const BuiltKernel& kernel, const std::string& option) {
    const auto names = kernel.words.value(option);
    if (!names || (names == "none" && !kernel.has_parameter("none")))
        return {};
    std::vector<int> indexes;
    for (const std::string_view name : split(*names, ',')) {
        const KernelParameter& parameter =
            kernel.parameters[indexes.emplace_back(kernel.index_of(std::string(trim(name))))];
        if (!holds_memory(parameter))
            throw Error(Fault::kernel, "{}: {} must name a buffer or an image, not {}",
                        kernel.entry.label, option, quote(parameter.declaration()));
    }
    const auto is_plane = [&](int index) {
        const KernelParameter& parameter = kernel.parameters[index];
        return parameter.kind == Kind::buffer && parameter.element.lanes == 1 &&
               parameter.element.scalar == kernel.parameters[indexes[0]].element.scalar &&
               std::ranges::count(indexes, index) == 1;
    };
    if (indexes.size() > 1 && (indexes.size() != 3 || !std::ranges::all_of(indexes, is_plane)))
        throw Error(Fault::kernel,
                    "{}: {} must name one argument, or three buffers of one scalar type",
                    kernel.entry.label, option);
    return indexes;
}

/// `red` and the two of `pool` whose names differ from its own by their colour alone, if there are
/// any.
std::vector<int> planes_with(const BuiltKernel& kernel, const std::vector<int>& pool, int red) {
    const KernelParameter& first = kernel.parameters[red];
    const std::string name = lower_case(first.name());
    using Colours = std::array<std::string_view, 3>;
    for (const Colours& colours : {Colours{"r", "g", "b"}, Colours{"red", "green", "blue"}}) {
        for (std::size_t at = 0; (at = name.find(colours[0], at)) != std::string::npos; ++at) {
            std::vector<int> planes;
            for (const std::string_view colour : colours)
                for (const int index : pool)
                    if (const KernelParameter& other = kernel.parameters[index];
                        lower_case(other.name()) ==
                            std::string(name).replace(at, colours[0].size(), colour) &&
                        other.info.type == first.info.type && other.kind == Kind::buffer &&
                        other.element.lanes == 1)
                        planes.push_back(index);
            if (planes.size() == 3)
                return planes;
        }
    }
    return {};
}

bool writes_named(const BuiltKernel& kernel) {
    return std::ranges::any_of(kernel.parameters, [&](const KernelParameter& parameter) {
        const Word* word = kernel.words.find(parameter.name());
        return word && link_of(*word) && !parameter.info.read_only &&
               (parameter.info.write_only || kernel.usage.exposed.contains(parameter.name()));
    });
}

/// Tells which buffers hold the picture, where the user has not.
class Chooser {
public:
    explicit Chooser(const BuiltKernel& kernel) : kernel_(kernel), parameters_(kernel.parameters) {
        for (int index = 0; index < std::ssize(parameters_); ++index)
            if (holds_memory(parameters_[index]) && role_of(parameters_[index]) == Role::unknown &&
                !kernel.words.find(parameters_[index].name()))
                pool_.push_back(index);
        take_stated("@input", pixels_.input, pixels_.input_planes);
        take_stated("@output", pixels_.output, pixels_.output_planes);
        for (const int index : std::vector(pool_))
            if (const auto planes = planes_with(kernel, pool_, index);
                !planes.empty() && !pixels_.holds(index))
                join_planes(planes_[index] = planes);
    }

    PixelArguments run() && {
        auto& [input, output, input_planes, output_planes] = pixels_;
        if (!output && !kernel_.words.find("@output"))
            choose_output();
        if (!input && !kernel_.words.find("@input"))
            choose_input();
        for (const auto& [index, planes] : planes_) {
            if (index == input)
                input_planes = planes;
            if (index == output)
                output_planes = planes;
        }
        if (input && input == output)
            input_planes = output_planes = std::max(input_planes, output_planes);
        for (int index = 0; index < std::ssize(parameters_); ++index)
            if (pixels_.holds(index) && kernel_.words.find(parameters_[index].name()))
                throw Error(Fault::kernel, "{}: {} holds the picture, so it takes no value",
                            kernel_.entry.label, quote(parameters_[index].name()));
        return std::move(pixels_);
    }

private:
    void take_stated(const std::string& option, std::optional<int>& first,
                     std::vector<int>& planes) {
        const std::vector<int> indexes = stated(kernel_, option);
        if (!indexes.empty())
            first = indexes[0];
        if (indexes.size() > 1)
            join_planes(planes = indexes);
    }

    /// The first then stands for all three.
    void join_planes(const std::vector<int>& planes) {
        std::erase(pool_, planes[1]);
        std::erase(pool_, planes[2]);
    }

    [[nodiscard]] std::optional<int> best(Direction direction, std::optional<int> taken) const {
        std::optional<int> found;
        const auto apt = [&](int index) {
            return aptness(kernel_.usage, parameters_[index], direction);
        };
        for (const int index : pool_) {
            const ParameterInfo& info = parameters_[index].info;
            if (index == taken || (direction == Direction::in ? info.write_only : info.read_only))
                continue;
            // Of equals, the input is the first and the output is the second.
            const bool second = direction == Direction::out && !pixels_.input && pool_.size() > 1 &&
                                found == pool_[0] && index == pool_[1];
            if (!found || apt(index) > apt(*found) || (second && apt(index) == apt(*found)))
                found = index;
        }
        return found;
    }

    void choose_output() {
        std::optional<int>& output = pixels_.output;
        output = best(Direction::out, pixels_.input);
        if (!output && pixels_.input && !parameters_[*pixels_.input].info.read_only)
            output = pixels_.input;
        const bool is_written =
            output && (parameters_[*output].info.write_only ||
                       kernel_.usage.exposed.contains(parameters_[*output].name()));
        if (!is_written && writes_named(kernel_))
            output.reset();
        else if (!output)
            throw Error(Fault::kernel, "{} has no buffer or image to write a picture to",
                        kernel_.entry.label)
                .with_hint("{} runs kernels that are not image filters", Control::launch_command);
    }

    void choose_input() {
        std::optional<int>& input = pixels_.input;
        input = best(Direction::in, pixels_.output);
        const NameMeaning meaning = meaning_of(input ? parameters_[*input].name() : "");
        if (input && meaning.is_table && meaning.direction != Direction::in &&
            parameters_[*input].kind != Kind::image)
            input.reset();
        if (!input && pixels_.output && !parameters_[*pixels_.output].info.write_only)
            input = pixels_.output;
    }

    const BuiltKernel& kernel_;
    const std::vector<KernelParameter>& parameters_;
    std::vector<int> pool_;                  ///< The buffers and images that have no value.
    std::map<int, std::vector<int>> planes_; ///< Those that their names suggest, by the first.
    PixelArguments pixels_;
};

Texel texel_of(const Usage& usage, const std::string& function) {
    return usage.mentions(function + "ui")  ? Texel::uint8
           : usage.mentions(function + "i") ? Texel::int32
                                            : Texel::unorm8;
}

} // namespace

Role role_of(const KernelParameter& parameter) {
    if (parameter.supposed != Role::unknown)
        return parameter.supposed;
    const bool whole = !is_real(parameter.element.scalar);
    const bool by_value = parameter.kind == Kind::value;
    // A pointer to bytes, or one called `pixels`, is a picture whatever else its name could mean.
    if (!by_value && (parameter.kind != Kind::buffer || !whole || parameter.element.size() == 1 ||
                      contains(lower_case(parameter.name()), "pixels")))
        return Role::unknown;
    const Role role = meaning_of(parameter.name()).role;
    if (parameter.element.values > 1)
        return parameter.element.values == 2 && (role == Role::count || role == Role::extent)
                   ? Role::extent
                   : Role::unknown;
    if (!by_value)
        return role <= Role::count || role == Role::mask_side || role == Role::mask_width
                   ? role
                   : Role::unknown;
    if (role == Role::extent)
        return Role::unknown;
    return whole || role == Role::width || role == Role::height ? role : Role::unknown;
}

bool PixelArguments::holds(int index) const {
    return index == input || index == output || std::ranges::count(input_planes, index) > 0 ||
           std::ranges::count(output_planes, index) > 0;
}

PixelArguments find_pixel_arguments(const BuiltKernel& kernel) {
    return Chooser(kernel).run();
}

bool names_image(const KernelParameter& parameter, const Word& word) {
    return !link_of(word) && (parameter.kind == Kind::image ||
                              (parameter.kind == Kind::buffer && !is_number_list(word.value) &&
                               !word.value.starts_with("zeros(") && !word.names_array_file()));
}

bool is_array(const BuiltKernel& kernel, const KernelParameter& parameter, const Link& link) {
    const auto known = kernel.context.names.find(link.name);
    return parameter.kind == Kind::buffer &&
           (link.is_new ? !link.count.empty()
                        : known != kernel.context.names.end() && !known->second.empty());
}

bool could_be_packed(const KernelParameter& parameter) {
    return parameter.kind == Kind::buffer && parameter.element.lanes == 1 &&
           parameter.element.size() == 4 && !is_real(parameter.element.scalar);
}

std::optional<Layout> natural_layout(const KernelParameter& parameter) {
    if (parameter.kind == Kind::image || parameter.element.lanes == 4)
        return Layout::rgba;
    return parameter.element.lanes == 3 ? std::optional(Layout::rgb) : std::nullopt;
}

std::vector<Layout> further_layouts(const BuiltKernel& kernel, const PixelArguments& pixels,
                                    const KernelParameter& parameter, bool is_new,
                                    const BindingOptions& options) {
    const bool goes_with_output = !pixels.input || (is_new && pixels.output);
    const auto partner = goes_with_output ? pixels.output : pixels.input;
    // Where each colour has a buffer, one more buffer is one more plane.
    if (!partner || !(goes_with_output ? pixels.output_planes : pixels.input_planes).empty())
        return {natural_layout(parameter).value_or(Layout::gray)};
    const KernelParameter& like = kernel.parameters[*partner];
    const Layout layout = is_new ? options.out.value_or(options.layout) : options.layout;
    if (parameter.info.type == like.info.type)
        return {layout};
    if (const auto natural = natural_layout(parameter))
        return {*natural};
    // Beside vectors, a buffer of scalars mostly has one for each pixel.
    std::vector<Layout> layouts{layout};
    if (layout != Layout::gray)
        layouts.insert(like.element.lanes > 1 || like.kind == Kind::image ? layouts.begin()
                                                                          : layouts.end(),
                       Layout::gray);
    else if (parameter.element.lanes > 1)
        layouts.push_back(Layout::rgba);
    return layouts;
}

Storage storage_of(const BuiltKernel& kernel, int index, Layout layout,
                   const BindingOptions& options) {
    const KernelParameter& parameter = kernel.parameters[index];
    if (!parameter.element.fields.empty())
        throw Error(Fault::kernel, "{}: {} has fields of several types, so it cannot hold pixels",
                    kernel.entry.label, quote(parameter.declaration()));
    Storage storage{layout, parameter.element.scalar, 255, parameter.element.lanes};
    if (parameter.kind == Kind::image) {
        if (storage.channels() == 3)
            throw Error(Fault::kernel,
                        "{}: {} is an image2d_t, so its layout is rgba, bgra or gray",
                        kernel.entry.label, quote(parameter.name()));
        storage.texel =
            texel_of(kernel.usage, parameter.info.write_only ? "write_image" : "read_image");
        storage.sample = storage.texel == Texel::int32 ? Scalar::i32 : Scalar::u8;
        if (options.float_texels)
            storage.use_float_texels();
    } else if (options.packed && could_be_packed(parameter) &&
               (storage.channels() == 4 || kernel.words.find("@packed"))) {
        storage.sample = Scalar::u8;
        storage.lanes = 4;
    } else if (is_real(storage.sample)) {
        storage.white =
            std::min(options.scale.value_or(1), storage.sample == Scalar::f16 ? 255 : 65535);
    } else if (fits(65535, storage.sample)) {
        const int natural = storage.sample == Scalar::u16 ? 65535 : 255;
        storage.white = options.scale.value_or(1) == 1 ? natural : options.scale.value_or(1);
    }
    return storage;
}

} // namespace clfilter
