#include "user_kernel/run/binding.hpp"

#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "user_kernel/run/arguments.hpp"
#include "user_kernel/run/host_pixels.hpp"
#include "user_kernel/run/range.hpp"
#include "user_kernel/run/user_pass.hpp"

#include <atomic>

namespace clfilter {
namespace {

using Kind = UserArgument::Kind;

/// The words that decide how memory is indexed.
std::string guess_in(const Words& inferred) {
    const auto is_harmless = [](const Word& word) {
        return is_among(word.name, {"@input", "@output", "@scale", "@alpha", "@start"});
    };
    return inferred.without(is_harmless).text();
}

} // namespace

/// What a binding needs to make a launch for any size.
struct Binder::Recipe {
    struct ExtraImage {
        std::shared_ptr<const Image> image;
        Storage storage;
    };

    std::shared_ptr<const BuiltKernel> built;
    PixelArguments pixels;
    Words words;
    BindingOptions options;
    UserKernel kernel;
    std::map<int, ExtraImage> extras;
    std::map<int, std::shared_ptr<const Bytes>> arrays;
    std::map<int, std::string> counts; ///< Of the named buffers. Empty for a picture.
    std::vector<int> stand_ins;        ///< The arguments whose value replaces the user's.

    PixelLaunch operator()(ImageSize size, Border border, std::optional<int> white) const {
        PixelLaunch result = plan_range(*built, options, kernel.in, size);
        for (int index = 0; index < std::ssize(built->parameters); ++index)
            result.launch.arguments.push_back(argument(index, result.in, border, white));
        return result;
    }

    [[nodiscard]] UserArgument argument(int index, ImageSize size, Border border,
                                        std::optional<int> white) const {
        const KernelParameter& parameter = built->parameters[index];
        UserArgument result{
            .kind = parameter.kind, .name = parameter.name(), .sampler = options.sampler};
        if (const auto extra = extras.find(index); extra != extras.end()) {
            auto [image, storage] = extra->second;
            if (is_real(storage.sample) && !storage.texel && !kernel.scale_is_stated)
                storage.white = image->format().is_float() ? 1 : white.value_or(storage.white);
            // An image2d_t knows its own size; a buffer is indexed as the input is.
            const Pad pad = storage.texel ? Pad() : kernel.pad;
            if (storage.texel)
                size = {image->width(), image->height()};
            result = pixel_argument(parameter.name(), storage, size, pad);
            result.bytes = store_pixels(*image, storage, size, pad, border);
        } else if (const auto array = arrays.find(index); array != arrays.end()) {
            result.bytes = *array->second;
            result.size = result.bytes.size();
        } else if (const auto count = counts.find(index); count != counts.end()) {
            if (!count->second.empty())
                result.size =
                    counted_bytes(*built, parameter, {parameter.name(), count->second}, size);
        } else if (parameter.kind != Kind::sampler && !pixels.holds(index)) {
            return numeric_argument(*built, parameter, *words.find(parameter.name()), size);
        }
        result.writable = result.has_memory() && !parameter.info.read_only;
        return result;
    }

    [[nodiscard]] std::vector<Number> value_of(const Words& among, int index,
                                               ImageSize size) const {
        const KernelParameter& parameter = built->parameters[index];
        return built->evaluate(*among.find(parameter.name()), parameter.element.scalar, size);
    }

    void require_fit(const Extent& source) const {
        const auto require = [&](int width, int height, const std::string& what) {
            if (width != source.width || height != source.height)
                throw Error(Fault::file, "{}: {} is {}x{}, but the image is {}x{}",
                            kernel.entry.label, what, width, height, source.width, source.height);
        };
        if (options.size)
            require(options.size->width, options.size->height, "its @size");
        for (const auto& [index, extra] : extras)
            if (!extra.storage.texel)
                require(extra.image->width(), extra.image->height(),
                        "the picture for " + quote(built->parameters[index].name()));
        const ImageSize size{source.width, source.height};
        for (const int index : stand_ins)
            if (const std::string& name = built->parameters[index].name();
                value_of(words, index, size) != value_of(built->words, index, size))
                throw Error(Fault::file, "{}: {}={} does not fit an image of {}x{}",
                            kernel.entry.label, printable(name),
                            printable(built->words.value(name).value_or("")), size.width,
                            size.height)
                    .with_hint("{}={} fits any", printable(name), words.value(name).value_or(""));
    }

    [[nodiscard]] std::optional<ImageSize> only_size() const {
        std::optional<ImageSize> size = options.size;
        for (const auto& [index, extra] : extras)
            if (!extra.storage.texel)
                size = {extra.image->width(), extra.image->height()};
        std::map<std::string, int> sides;
        for (const int index : stand_ins)
            sides[words.value(built->parameters[index].name()).value_or("")] =
                static_cast<int>(value_of(built->words, index, {})[0]);
        return sides.contains("w") && sides.contains("h") ? ImageSize{sides["w"], sides["h"]}
                                                          : size;
    }
};

Words Binding::inferred() const {
    return words.without([&](const Word& word) {
        const Word* stated = built->words.find(word.name);
        return stated && (word.name != "@range" || word.value == stated->value);
    });
}

bool Binding::drops_colour() const {
    return !built->words.find("@layout") && !options.each && kernel->input && kernel->output &&
           kernel->in.channels() == 1 && kernel->out.channels() == 1 && kernel->named.empty() &&
           !only_size;
}

Plan Binding::plan() const {
    const auto has_warned = std::make_shared<std::atomic<bool>>(false);
    const auto has_noted = std::make_shared<std::atomic<bool>>(false);
    return [binding = *this, has_warned, has_noted](Graph& graph, const Plane& in) {
        binding.require_fit(in);
        const UserKernel& call = *binding.kernel;
        if (!binding.assumptions.empty() && !*has_warned) {
            const ImageSize size{in.width, in.height};
            const bool is_enlarged =
                plan_range(*binding.built, binding.options, call.in, size).in != size;
            const auto warning = warning_of(call.entry.label, binding.in_words(),
                                            binding.assumptions, in.format, is_enlarged);
            if (warning && !has_warned->exchange(true))
                binding.reporter->warning(*warning);
        }
        if (binding.reporter && in.format.colours() > 1 && binding.drops_colour() && !*has_warned &&
            !has_noted->exchange(true))
            binding.reporter->diagnostic(
                "  it is given the luma; :@layout=each runs it on each colour\n");
        return binding.options.each ? add_pass_for_each_channel(graph, in, call)
                                    : add_user_pass(graph, in, call);
    };
}

Binder::Binder(BuiltKernel kernel)
    : built_(std::make_shared<const BuiltKernel>(std::move(kernel))),
      pixels_(find_pixel_arguments(*built_)) {}

Binding Binder::bind(const Words& candidate) {
    const auto recipe = std::make_shared<Recipe>(
        Recipe{built_, pixels_, complete_binding(*built_, pixels_, candidate)});
    const BindingOptions& options = recipe->options = BindingOptions::parse(recipe->words);
    const auto refuse = [&](const char* cause) {
        throw Error(Fault::kernel, "{} {}", built_->entry.label, cause);
    };
    const Layout out_layout = options.out.value_or(options.layout);
    UserKernel& kernel =
        recipe->kernel = {.entry = built_->entry,
                          .input = pixels_.input,
                          .output = pixels_.output,
                          .input_planes = pixels_.input_planes,
                          .output_planes = pixels_.output_planes,
                          .pad = options.pad,
                          .halo = options.halo,
                          .alpha = options.alpha,
                          .repeat = options.repeat,
                          .starts_as_input = options.starts_as_input,
                          .scale_is_stated = built_->words.find("@scale") != nullptr,
                          .precedes_kernel = built_->context.precedes_kernel};
    if (kernel.in_place() && out_layout != options.layout)
        refuse("works in place, so @out cannot differ from @layout");
    if (kernel.in_place() && options.resizes())
        refuse("works in place, so it cannot have @out-size");
    if (options.repeat > 1 && !(kernel.input && kernel.output))
        refuse("needs an input and an output to have @repeat");
    if ((!kernel.input_planes.empty() && options.layout != Layout::planar) ||
        (!kernel.output_planes.empty() && out_layout != Layout::planar))
        refuse("has a buffer for each colour, so their layout is planar");
    kernel.out = kernel.output ? storage_of(*built_, *kernel.output, out_layout, options)
                               : Storage{out_layout};
    kernel.in =
        kernel.input ? storage_of(*built_, *kernel.input, options.layout, options) : kernel.out;

    for (int index = 0; index < std::ssize(built_->parameters); ++index) {
        const std::string& name = built_->parameters[index].name();
        if (const Word* word = recipe->words.find(name))
            take_word(*recipe, index, *word);
        if (candidate.find(name) && built_->words.find(name))
            recipe->stand_ins.push_back(index);
    }
    if (options.each && (out_layout != Layout::gray || !kernel.input || !kernel.output ||
                         !recipe->extras.empty() || !kernel.named.empty()))
        refuse("must make one grey picture of one, and use no other, to have @layout=each");
    // A strip would not line up with another picture, nor have the rows that round it up.
    if (!recipe->extras.empty() || !kernel.named.empty() || !kernel.output || options.size ||
        options.rounding == Rounding::image || options.resizes() || options.repeat > 1 ||
        !options.multiple.empty())
        kernel.halo.reset();

    Binding binding{built_,
                    recipe->words,
                    options,
                    nullptr,
                    recipe->only_size(),
                    [recipe](const Extent& source) { recipe->require_fit(source); }};
    UserKernel complete = kernel;
    complete.guess = guess_in(binding.inferred());
    complete.values_for = [recipe](ImageSize size, Border border, std::optional<int> white) {
        return (*recipe)(size, border, white);
    };
    binding.kernel = std::make_shared<const UserKernel>(std::move(complete));
    return binding;
}

void Binder::take_word(Recipe& recipe, int index, const Word& word) {
    const KernelParameter& parameter = built_->parameters[index];
    const std::string& label = built_->entry.label;
    if (parameter.kind == Kind::sampler)
        throw Error(Fault::kernel, "{}: {} is set with @sampler", label, quote(word.name));
    if (parameter.kind != Kind::buffer && parameter.kind != Kind::image)
        return;
    if (const auto link = link_of(word)) {
        take_link(recipe, index, *link);
    } else if (names_image(parameter, word)) {
        const std::string path = word.path();
        if (std::error_code absent; !fs::exists(path, absent))
            throw Error(Fault::kernel, "{}: {} needs {}an image, and there is no file {}", label,
                        printable(word.name),
                        parameter.kind == Kind::image ? "" : "a list of numbers or ", quote(path));
        auto& image = images_[path];
        if (!image)
            image = std::make_shared<const Image>(load_image(path));
        Storage storage = storage_of(
            *built_, index, further_layouts(*built_, pixels_, parameter, false, recipe.options)[0],
            recipe.options);
        if (image->format().is_float())
            storage.use_float_texels();
        recipe.extras[index] = {image, storage};
    } else if (word.names_array_file()) {
        if (!arrays_.contains(index))
            arrays_[index] = std::make_shared<const Bytes>(
                load_elements(*built_, word, parameter.element).bytes);
        recipe.arrays[index] = arrays_[index];
    }
}

void Binder::take_link(Recipe& recipe, int index, const Link& link) const {
    const KernelParameter& parameter = built_->parameters[index];
    const auto& names = built_->context.names;
    const About about{built_->entry.label};
    if (!link.is_new && !names.contains(link.name)) {
        const std::string nearest = suggestion("@" + link.name, built_->context.written_names());
        throw Error(
            Fault::usage, about, "nothing is named {} at this point{}", quote("@" + link.name),
            nearest.empty() ? "; an earlier filter of the chain must make it, by new(...) or keep"
                            : nearest);
    }
    if (link.is_new &&
        (parameter.info.read_only || (parameter.kind == Kind::image && !link.count.empty())))
        throw Error(Fault::kernel, about, "{} {}", quote(parameter.name()),
                    parameter.info.read_only ? "is only read, so it cannot be a new output"
                                             : "is an image, so it takes new(NAME) with no count");
    NamedArgument named{.index = index,
                        .name = link.name,
                        .is_new = link.is_new,
                        .is_array = is_array(*built_, parameter, link),
                        .changes = !parameter.info.read_only && link.name != "input" &&
                                   built_->usage.exposed.contains(parameter.name()),
                        .storage = {.sample = parameter.element.scalar}};
    const BindingOptions& options = recipe.options;
    if (!named.is_array) {
        const auto layouts = further_layouts(*built_, pixels_, parameter, link.is_new, options);
        const bool is_open = layouts.size() > 1 || built_->words.find("@further");
        named.storage = storage_of(
            *built_, index, is_open ? options.further.value_or(layouts[0]) : layouts[0], options);
    }
    recipe.counts[index] = !named.is_array ? "" : link.is_new ? link.count : names.at(link.name);
    recipe.kernel.named.push_back(std::move(named));
}

} // namespace clfilter
