#include "user_kernel/run/plain_launch.hpp"

#include "base/controls.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "image/numbers.hpp"
#include "user_kernel/check/guarded_run.hpp"
#include "user_kernel/infer/pixel_arguments.hpp"
#include "user_kernel/run/arguments.hpp"
#include "user_kernel/run/host_pixels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clfilter {
namespace {

using Kind = UserArgument::Kind;

/// The word without `prefix`, if its value has that.
std::optional<Word> after(const Word& word, std::string_view prefix) {
    if (!word.value.starts_with(prefix))
        return std::nullopt;
    return Word{word.name, word.value.substr(prefix.size()), word.folder};
}

bool is_text(const Word& word) {
    return word.value.starts_with("text:") ||
           (word.value.starts_with("out:") && word.value.ends_with(":text"));
}

std::string text_of(const Bytes& bytes) {
    std::string text(bytes.begin(), bytes.end());
    return text.erase(text.find_last_not_of('\0') + 1);
}

class Launcher {
public:
    Launcher(Executor& executor, KernelSource source, const LaunchRequest& request)
        : executor_(executor), request_(request) {
        source.given = source.given.with(request.values);
        kernel_ = build_kernel(executor, source);
        options_ = BindingOptions::parse(kernel_.words);
        std::vector<std::string> missing;
        for (const KernelParameter& parameter : kernel_.parameters)
            if (parameter.kind != Kind::sampler && !kernel_.words.find(parameter.name()))
                missing.push_back(
                    fmt::format("{}=... for {}", parameter.name(), quote(parameter.declaration())));
        if (!missing.empty())
            throw Error(Fault::kernel, "{} needs a value for each argument", kernel_.entry.label)
                .with_hint("add {}", join(missing, ", "));
        for (int index = 0; index < std::ssize(kernel_.parameters); ++index)
            launch_.arguments.push_back(argument(index));
        for (const Word& word : request.expected)
            if (!launch_.arguments[kernel_.index_of(word.name)].writable)
                refuse(word, "is nothing that the kernel can write, so there is nothing to expect");
        for (const Word& word : request.saved)
            if (!launch_.arguments[kernel_.index_of(word.name)].writable)
                refuse(word, "is nothing that the kernel can write, so there is nothing to save");
        set_ids();
        launch_.wide_bands = true;
    }

    LaunchResult run() {
        const RunResult first = run_once(executor_, kernel_.entry, launch_);
        const auto hush = executor_.reporter().hush(Chatter::trial);
        const MemoryFaults faults = find_memory_faults(executor_, kernel_.entry, launch_, first);
        if (const auto sentences = faults.describe(kernel_.entry, launch_); !sentences.empty())
            throw Error(Fault::kernel, "{}", join(sentences, "\n"));
        if (faults.varies)
            executor_.reporter().warning(kernel_.entry.label +
                                         " gives results that vary between runs");

        LaunchResult result;
        for (int index = 0; index < std::ssize(launch_.arguments); ++index) {
            const UserArgument& given = launch_.arguments[index];
            if (!given.writable)
                continue;
            const Word& word = *kernel_.words.find(given.name);
            const Bytes& bytes = first.memory[index];
            if (request_.gives_arrays) {
                result.arrays.emplace_back(given.name, array_of(index, bytes));
                continue;
            }
            const ElementType element = element_of(index);
            const LaunchOutput output{given.name, element.scalar, element.decode(bytes),
                                      is_text(word) ? std::optional(text_of(bytes)) : std::nullopt};
            if (const Word* saved = request_.saved.find(given.name))
                save_array(saved->path(), array_of(index, bytes));
            else if (bytes != given.bytes)
                result.outputs.push_back(output);
            if (const Word* expected = request_.expected.find(given.name))
                if (auto sentence = mismatch(output, bytes, element, *expected))
                    result.mismatches.push_back(printable(given.name) + *sentence);
        }
        return result;
    }

private:
    [[noreturn]] void refuse(const Word& word, const std::string& cause) const {
        throw Error(Fault::kernel, "{}: {} {}", kernel_.entry.label, printable(word.name), cause);
    }

    [[nodiscard]] ElementType element_of(int index) const {
        const KernelParameter& parameter = kernel_.parameters[index];
        return parameter.kind == Kind::image
                   ? ElementType{storage_of(kernel_, index, options_.layout, options_).sample}
                   : parameter.element;
    }

    /// In the shape of the array that it was given, or of the range if that fits.
    [[nodiscard]] NumberArray array_of(int index, const Bytes& bytes) const {
        const ElementType element = element_of(index);
        NumberArray array{element.scalar,
                          {},
                          element.values == element.lanes && element.fields.empty()
                              ? bytes
                              : ElementType{element.scalar}.encode(element.decode(bytes))};
        const std::size_t count = bytes.size() / element.size();
        const UserArgument& argument = launch_.arguments[index];
        if (const Word& word = *kernel_.words.find(argument.name); argument.kind == Kind::image)
            array.shape = {static_cast<std::uint64_t>(argument.texture.height),
                           static_cast<std::uint64_t>(argument.texture.width),
                           static_cast<std::uint64_t>(argument.texture.channels)};
        else if (const NumberArray* given = array_for(word))
            array.shape = given->shape;
        else if (word.names_array_file())
            array.shape = load_elements(kernel_, word, element).shape;
        if (array.shape.empty()) {
            const auto& global = request_.global;
            if (std::accumulate(global.begin(), global.end(), 1.0, std::multiplies()) ==
                static_cast<double>(count))
                array.shape.assign(global.rbegin(), global.rend());
            else
                array.shape = {count};
            if (element.values > 1)
                array.shape.push_back(element.values);
        }
        return array;
    }

    [[nodiscard]] const NumberArray* array_for(const Word& word) const {
        const auto found = request_.arrays.find(word.name);
        return found == request_.arrays.end() ? nullptr : &found->second;
    }

    [[nodiscard]] Image picture_of(const Word& word, const NumberArray& array) const {
        const auto& shape = array.shape;
        const std::uint64_t channels = shape.size() == 3 ? shape[2] : 1;
        if (shape.size() < 2 || shape.size() > 3 || channels > 4 ||
            std::max(shape[0], shape[1]) > longest_side ||
            scalar_for(sample_for(array.type)) != array.type)
            refuse(word,
                   "is an image, so it takes rows of pixels of up to 4 uint8, uint16 or float32");
        Image image({static_cast<int>(shape[1]),
                     static_cast<int>(shape[0]),
                     {static_cast<int>(channels), sample_for(array.type)}});
        std::ranges::copy(array.bytes, image.bytes().begin());
        return image;
    }

    [[nodiscard]] UserArgument image_argument(int index, const Word& word) const {
        const Storage storage = storage_of(kernel_, index, options_.layout, options_);
        const auto file = after(word, "file:");
        const auto blank = parse_size(after(word, "out:").value_or(Word{}).value);
        const NumberArray* array = array_for(word);
        if (!file && !blank && !array)
            refuse(word, "is an image, so it takes file:PATH or out:WIDTHxHEIGHT");
        const Image image = array  ? picture_of(word, *array)
                            : file ? load_image(file->path())
                                   : Image();
        const ImageSize size = blank ? ImageSize{blank->first, blank->second}
                                     : ImageSize{image.width(), image.height()};
        UserArgument argument = pixel_argument(word.name, storage, size, {});
        if (!blank)
            argument.bytes = store_pixels(image, storage, size, {}, Border::clamp);
        argument.writable = !kernel_.parameters[index].info.read_only;
        return argument;
    }

    [[nodiscard]] UserArgument argument(int index) const {
        const KernelParameter& parameter = kernel_.parameters[index];
        if (parameter.kind == Kind::sampler)
            return {.kind = Kind::sampler, .sampler = options_.sampler};
        const Word& word = *kernel_.words.find(parameter.name());
        if (parameter.kind == Kind::image)
            return image_argument(index, word);
        const NumberArray* array = array_for(word);
        if (array && parameter.kind != Kind::buffer)
            refuse(word, fmt::format("is {}, which takes no array", quote(parameter.info.type)));
        if (parameter.kind != Kind::buffer)
            return numeric_argument(kernel_, parameter, word, std::nullopt);

        if (is_text(word) && size_of(parameter.element.scalar) != 1)
            refuse(word, fmt::format("is {}, and only char and uchar hold text",
                                     quote(parameter.info.type)));
        UserArgument argument{
            .kind = Kind::buffer, .name = word.name, .writable = !parameter.info.read_only};
        if (auto count = after(word, "out:")) {
            if (!argument.writable)
                refuse(word, "is const, so it cannot be an output");
            count->value.resize(count->value.size() -
                                (is_text(word) ? std::string_view(":text").size() : 0));
            argument.size = counted_bytes(kernel_, parameter, *count, std::nullopt);
            return argument;
        }
        if (array) {
            argument.bytes =
                as_elements(kernel_, word.name, *array, "its array", parameter.element).bytes;
        } else if (const auto text = after(word, "text:")) {
            argument.bytes.assign(text->value.begin(), text->value.end());
            argument.bytes.resize(round_up(argument.bytes.size() + 1, parameter.element.size()));
        } else if (word.names_array_file()) {
            argument.bytes = load_elements(kernel_, word, parameter.element).bytes;
        } else if (is_number_list(word.value) || word.value.starts_with("zeros(")) {
            return numeric_argument(kernel_, parameter, word, std::nullopt);
        } else {
            refuse(word,
                   "takes a list of numbers, text:STRING, file:PATH or out:COUNT[:text], not " +
                       quote(word.value));
        }
        argument.size = argument.bytes.size();
        return argument;
    }

    void set_ids() {
        Ids& ids = launch_.ids;
        ids.range = {.global = {1, 1, 1}, .dimensions = static_cast<int>(request_.global.size())};
        std::copy(request_.global.begin(), request_.global.end(), ids.range.global.begin());
        const auto& local = request_.local.empty() ? kernel_.required_group : request_.local;
        if (!local.empty())
            ids.range.local = {1, 1, 1};
        std::copy(local.begin(), local.end(), ids.range.local.begin());
        ids.may_split = kernel_.usage.may_split;
        ids.driver_groups = local.empty() && kernel_.usage.needs_groups;
    }

    /// What follows the name in the sentence, if the output is not as expected.
    [[nodiscard]] std::optional<std::string> mismatch(const LaunchOutput& output,
                                                      const Bytes& bytes,
                                                      const ElementType& element,
                                                      const Word& word) const {
        const auto text = after(word, "text:");
        const bool is_file = !text && word.names_array_file();
        const Bytes file = is_file ? load_elements(kernel_, word, element).bytes : Bytes{};
        if (text || (output.text &&
                     (is_file || !is_number_list(word.value) || word.value == *output.text))) {
            const std::string wanted = is_file ? text_of(file) : text.value_or(word).value;
            if (text_of(bytes) == wanted)
                return std::nullopt;
            return fmt::format(" is {}, not {}", quote(text_of(bytes)), quote(wanted));
        }
        std::vector<Number> wanted =
            is_file ? element.decode(file) : kernel_.evaluate(word, element.scalar, std::nullopt);
        if (wanted.size() != output.numbers.size())
            return fmt::format(" has {}, not {}", counted(output.numbers.size(), "number"),
                               wanted.size());
        wanted = element.decode(element.encode(wanted));
        Number largest = 0;
        for (const Number number : wanted)
            largest = std::isfinite(number) ? std::max(largest, std::abs(number)) : largest;
        const double tolerance = request_.tolerance.for_numbers_up_to(static_cast<double>(largest));
        std::vector<std::size_t> wrong;
        for (std::size_t at = 0; at < wanted.size(); ++at)
            if (output.numbers[at] != wanted[at] &&
                !(std::isnan(output.numbers[at]) && std::isnan(wanted[at])) &&
                !(std::abs(output.numbers[at] - wanted[at]) <= tolerance))
                wrong.push_back(at);
        if (wrong.empty())
            return std::nullopt;
        return fmt::format("[{}] is {}, not {}; {} of {} differ", wrong[0],
                           format_number(output.numbers[wrong[0]], output.type),
                           format_number(wanted[wrong[0]], output.type), wrong.size(),
                           wanted.size());
    }

    Executor& executor_;
    const LaunchRequest& request_;
    BuiltKernel kernel_;
    BindingOptions options_;
    UserLaunch launch_;
};

} // namespace

void LaunchRequest::require_valid_range() const {
    if (global.empty())
        throw Error(Fault::usage, "a global size is needed, such as {} 16", Control::global_size);
    if (!local.empty() && local.size() != global.size())
        throw Error(Fault::usage, "the local size must have as many numbers as the global size");
    for (std::size_t d = 0; d < local.size(); ++d)
        if (global[d] % local[d] != 0)
            throw Error(Fault::usage,
                        "the global size {} is no multiple of the local size {}; the next is {}",
                        global[d], local[d], round_up(global[d], local[d]));
}

std::string format_number(Number value, Scalar type) {
    if (!is_real(type))
        return fmt::format("{:.0f}", value);
    return type == Scalar::f64 ? fmt::format("{}", static_cast<double>(value))
                               : fmt::format("{}", static_cast<float>(value));
}

LaunchResult run_plain_launch(Executor& executor, const KernelSource& source,
                              const LaunchRequest& request) {
    return Launcher(executor, source, request).run();
}

} // namespace clfilter
