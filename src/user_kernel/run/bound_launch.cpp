#include "user_kernel/run/bound_launch.hpp"

#include "base/controls.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "image/numbers.hpp"
#include "user_kernel/infer/pixel_arguments.hpp"
#include "user_kernel/run/arguments.hpp"
#include "user_kernel/run/host_pixels.hpp"

#include <algorithm>
#include <numeric>

namespace clfilter {
namespace {

using Kind = UserArgument::Kind;

bool is_text(const Word& word) {
    return word.value.starts_with("text:") ||
           (word.value.starts_with("out:") && word.value.ends_with(":text"));
}

bool is_bytes(const Word& word) {
    return word.value.starts_with("bytes:");
}

template <typename Table>
std::vector<std::string> names_in(const Table& table) {
    std::vector<std::string> names(table.size());
    std::ranges::transform(table, names.begin(), [](const auto& row) { return row.name; });
    return names;
}

} // namespace

std::optional<Word> after(const Word& word, std::string_view prefix) {
    if (!word.value.starts_with(prefix))
        return std::nullopt;
    return Word{word.name, word.value.substr(prefix.size()), word.folder};
}

void LaunchRequest::require_valid_range() const {
    if (global.empty())
        throw Error(Fault::usage, "a global size is needed, such as {} 16", Control::global_size);
    if (!local.empty() && local.size() != global.size())
        throw Error(Fault::usage, "the local size must have as many numbers as the global size");
    if (!offset.empty() && offset.size() != global.size())
        throw Error(Fault::usage, "the offset must have as many numbers as the global size");
    for (std::size_t d = 0; d < local.size(); ++d)
        if (global[d] % local[d] != 0)
            throw Error(Fault::usage,
                        "the global size {} is no multiple of the local size {}; the next is {}",
                        global[d], local[d], round_up(global[d], local[d]));
}

BoundLaunch::BoundLaunch(Executor& executor, KernelSource source, const LaunchRequest& request)
    : request_(request) {
    source.given = source.given.with(request.values);
    kernel_ = build_kernel(executor, source, Types::any);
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

void BoundLaunch::refuse(const Word& word, const std::string& cause) const {
    throw Error(Fault::kernel, "{}: {} {}", kernel_.entry.label, printable(word.name), cause);
}

bool BoundLaunch::holds_text(int index) const {
    return is_text(*kernel_.words.find(kernel_.parameters[index].name()));
}

ElementType BoundLaunch::element_of(int index) const {
    const KernelParameter& parameter = kernel_.parameters[index];
    if (parameter.kind != Kind::image)
        return is_bytes(*kernel_.words.find(parameter.name())) ? ElementType() : parameter.element;
    const auto& stated = launch_.arguments[index].texture.stated;
    return {stated ? stated->sample : storage_of(kernel_, index, options_.layout, options_).sample};
}

NumberArray BoundLaunch::array_of(int index, const Bytes& bytes) const {
    const ElementType element = element_of(index);
    NumberArray array = plain_array(element, bytes);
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

const NumberArray* BoundLaunch::array_for(const Word& word) const {
    const auto found = request_.arrays.find(word.name);
    return found == request_.arrays.end() ? nullptr : &found->second;
}

Image BoundLaunch::picture_of(const Word& word, const NumberArray& array) const {
    const auto& shape = array.shape;
    const std::uint64_t channels = shape.size() == 3 ? shape[2] : 1;
    if (shape.size() < 2 || shape.size() > 3 || channels > 4 ||
        std::max(shape[0], shape[1]) > longest_side ||
        scalar_for(sample_for(array.type)) != array.type)
        refuse(word, "is an image, so it takes rows of pixels of up to 4 uint8, uint16 or float32");
    Image image({static_cast<int>(shape[1]),
                 static_cast<int>(shape[0]),
                 {static_cast<int>(channels), sample_for(array.type)}});
    std::ranges::copy(array.bytes, image.bytes().begin());
    return image;
}

UserArgument BoundLaunch::stated_image(const Word& word) const {
    const std::string prefix = lower_case(word.prefix());
    const auto parts = split(prefix, ':');
    const auto* const order = std::ranges::find(channel_orders, parts[1], &ChannelOrder::name);
    const auto* const type =
        std::ranges::find(channel_types, parts.size() > 2 ? parts[2] : "", &ChannelType::name);
    if (order == channel_orders.end() || type == channel_types.end())
        refuse(word,
               fmt::format("takes image:ORDER:TYPE:FILE.npy, with the order {} and the type {}",
                           one_of(names_in(channel_orders)), one_of(names_in(channel_types))));
    NumberArray array = load_elements(kernel_, word, {type->sample});
    const auto& shape = array.shape;
    if (shape.size() < 2 || shape.size() > 3 || std::max(shape[0], shape[1]) > longest_side ||
        (shape.size() == 3 ? shape[2] : 1) != static_cast<std::uint64_t>(order->channels))
        refuse(word, fmt::format("is an image, so it takes an .npy of rows of pixels of {}",
                                 counted(order->channels, "number")));
    const std::size_t size = array.bytes.size();
    return {Kind::image, word.name, std::move(array.bytes), size,
            stated_texture(static_cast<int>(shape[1]), static_cast<int>(shape[0]), *order, *type)};
}

UserArgument BoundLaunch::image_argument(int index, const Word& word) const {
    if (word.value.starts_with("image:"))
        return stated_image(word);
    const Storage storage = storage_of(kernel_, index, options_.layout, options_);
    const auto file = after(word, "file:");
    const auto blank = parse_size(after(word, "out:").value_or(Word{}).value);
    const NumberArray* array = array_for(word);
    if (!file && !blank && !array)
        refuse(word, "is an image, so it takes file:PATH or out:WIDTHxHEIGHT");
    const Image image = array  ? picture_of(word, *array)
                        : file ? load_image(file->path())
                               : Image();
    const ImageSize size =
        blank ? ImageSize{blank->first, blank->second} : ImageSize{image.width(), image.height()};
    UserArgument argument = pixel_argument(word.name, storage, size, {});
    if (!blank)
        argument.bytes = store_pixels(image, storage, size, {}, Border::clamp);
    return argument;
}

UserArgument BoundLaunch::same_argument(int index, const Word& word) {
    const int first = kernel_.index_of(word.value);
    if (first >= index || launch_.arguments[first].kind != kernel_.parameters[index].kind)
        refuse(word, "can be the same only as an earlier argument with memory of its kind");
    launch_.arguments[first].writable |= !kernel_.parameters[index].info.read_only;
    return {.name = word.name, .same_as = first};
}

UserArgument BoundLaunch::argument(int index) {
    const KernelParameter& parameter = kernel_.parameters[index];
    const Word* given = kernel_.words.find(parameter.name());
    if (parameter.kind == Kind::sampler) {
        try {
            return {.kind = Kind::sampler,
                    .sampler = given ? sampler_from(given->value) : options_.sampler};
        } catch (const Error& error) {
            refuse(*given, error.what());
        }
    }
    const Word& word = *given;
    const bool has_memory = parameter.kind == Kind::buffer || parameter.kind == Kind::image;
    if (const auto first = after(word, "same:"); first && has_memory)
        return same_argument(index, *first);
    if (parameter.kind == Kind::buffer && word.value == "null")
        return {.name = word.name, .bytes = Bytes(sizeof(void*))};
    if (parameter.is_opaque && parameter.kind != Kind::local && !is_bytes(word))
        throw unknown_type(kernel_.entry, parameter).with_hint("any other takes bytes:FILE");
    if (has_memory) {
        UserArgument memory = parameter.kind == Kind::image ? image_argument(index, word)
                                                            : buffer_argument(index, word);
        memory.writable = !parameter.info.read_only;
        return memory;
    }
    if (array_for(word))
        refuse(word, fmt::format("is {}, which takes no array", quote(parameter.info.type)));
    if (parameter.kind == Kind::value && is_bytes(word))
        return {.name = word.name, .bytes = load_elements(kernel_, word, {}).bytes};
    return numeric_argument(kernel_, parameter, word, std::nullopt);
}

UserArgument BoundLaunch::buffer_argument(int index, const Word& word) const {
    const KernelParameter& parameter = kernel_.parameters[index];
    const NumberArray* array = array_for(word);
    if (is_text(word) && size_of(parameter.element.scalar) != 1)
        refuse(word,
               fmt::format("is {}, and only char and uchar hold text", quote(parameter.info.type)));
    UserArgument argument{.kind = Kind::buffer, .name = word.name};
    if (auto count = after(word, "out:")) {
        if (parameter.info.read_only)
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
        argument.bytes = load_elements(kernel_, word, element_of(index)).bytes;
    } else if (is_number_list(word.value) || word.value.starts_with("zeros(")) {
        return numeric_argument(kernel_, parameter, word, std::nullopt);
    } else {
        refuse(word, "takes a list of numbers, text:STRING, file:PATH or out:COUNT[:text], not " +
                         quote(word.value));
    }
    argument.size = argument.bytes.size();
    return argument;
}

void BoundLaunch::set_ids() {
    Ids& ids = launch_.ids;
    ids.range = {.global = {1, 1, 1}, .dimensions = static_cast<int>(request_.global.size())};
    std::ranges::copy(request_.global, ids.range.global.begin());
    std::ranges::copy(request_.offset, ids.range.offset.begin());
    auto local = request_.local.empty() ? kernel_.required_group : request_.local;
    // A program chose it for another device, and the kernel cannot tell.
    if (request_.is_recorded && !kernel_.usage.needs_groups &&
        std::accumulate(local.begin(), local.end(), std::size_t{1}, std::multiplies()) >
            kernel_.largest_group)
        local.clear();
    if (!local.empty())
        ids.range.local = {1, 1, 1};
    std::ranges::copy(local, ids.range.local.begin());
    ids.may_split = kernel_.usage.may_split && !request_.is_recorded;
    ids.driver_groups = local.empty() && (kernel_.usage.needs_groups || request_.is_recorded);
}

} // namespace clfilter
