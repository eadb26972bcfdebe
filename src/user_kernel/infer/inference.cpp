#include "user_kernel/infer/inference.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace clfilter {

std::string default_group(const BuiltKernel& kernel) {
    const int dimensions = kernel.usage.dimensions;
    std::vector<std::size_t> group = kernel.required_group;
    if (group.empty()) {
        group.assign(kernel.usage.tile.begin(), kernel.usage.tile.end());
        const auto [along_x, along_y, along_z] = kernel.usage.groups_along;
        if (group.empty() && kernel.usage.items_along == std::array<bool, 3>{}) {
            group = {1, 1}; // Its items could not tell each other apart.
        } else if (dimensions >= 2 && along_x != along_y) {
            // It knows of one dimension of its group, so there must be no other.
            const std::size_t length = group.empty() ? 64 : group[0];
            group = {along_x ? length : 1, along_x ? 1 : length};
        } else if (dimensions < 2) {
            group = {dimensions == 0 ? 1 : group.empty() ? 64 : group[0]};
        } else if (group.size() == 1) {
            // One number is a square tile's side, or its area.
            while (group[0] > 32)
                group[0] = std::bit_floor(static_cast<std::size_t>(std::sqrt(group[0])));
            group.push_back(group[0]);
        }
        group.resize(dimensions < 2 ? 1 : 2, 16);
        // One that its source suggests stays, and is refused at the launch if it is too large.
        while (kernel.usage.tile.size() < 2 &&
               group[0] * (dimensions < 2 ? 1 : group[1]) > kernel.largest_group)
            *std::max_element(group.begin(), group.end()) /= 2;
    }
    while (group.size() > 2 && group.back() == 1)
        group.pop_back();
    return fmt::format("{}", fmt::join(group, ","));
}

namespace {

using Kind = UserArgument::Kind;

class Completion {
public:
    Completion(const BuiltKernel& kernel, const PixelArguments& pixels, const Words& candidate)
        : kernel_(kernel), pixels_(pixels), words_(kernel.words) {
        if (pixels.input)
            words_.suggest("@input", names_of(*pixels.input, pixels.input_planes));
        words_.suggest("@output",
                       pixels.output ? names_of(*pixels.output, pixels.output_planes) : "none");
        for (const Word& word : candidate) {
            if (word.is_option() && word.name != "@range")
                words_.suggest(word.name, word.value);
            else
                words_.set(word);
        }
        if (kernel.usage.needs_groups)
            words_.suggest("@local", default_group(kernel));
        options_ = BindingOptions::parse(words_);
        measure_mask();
    }

    Words finish() && {
        std::vector<std::string> unknown;
        std::string remedy;
        for (int index = 0; index < std::ssize(kernel_.parameters); ++index) {
            const KernelParameter& parameter = kernel_.parameters[index];
            if (parameter.kind == Kind::sampler) {
                words_.suggest("@sampler", "unnormalized,clamp-to-edge,nearest");
            } else if (pixels_.holds(index)) {
                // After another kernel, the scale may be that one's.
                if (is_real(parameter.element.scalar) && !kernel_.context.follows_kernel)
                    words_.suggest("@scale", "1");
            } else if (const auto value =
                           words_.find(parameter.name()) ? "" : value_for(parameter)) {
                words_.suggest(parameter.name(), *value);
            } else {
                unknown.push_back(quote(parameter.declaration()));
                remedy += ":" + parameter.name() + "=" + placeholder(parameter);
            }
        }
        if (!unknown.empty())
            throw Error(Fault::kernel, "{}: cannot tell what to pass for {}", kernel_.entry.label,
                        join(unknown, ", "))
                .with_hint("add {} after the file's name; a number may be an expression in w and h",
                           remedy);
        for (const Word& word : Words(words_)) {
            const bool has_prefix = word.value.starts_with("file:");
            if (word.is_option()
                    ? word.name == "@prelude"
                    : word.names_array_file() ||
                          names_image(kernel_.parameters[kernel_.index_of(word.name)], word))
                words_.set({word.name, (has_prefix ? "file:" : "") + word.path()});
        }
        return std::move(words_);
    }

private:
    [[nodiscard]] std::string names_of(int first, const std::vector<int>& planes) const {
        std::vector<std::string> names;
        for (const int index : planes.empty() ? std::vector{first} : planes)
            names.push_back(kernel_.parameters[index].name());
        return join(names, ",");
    }

    static std::string placeholder(const KernelParameter& parameter) {
        if (parameter.kind == Kind::value)
            return parameter.element.values == 1 ? "NUMBER" : "LIST";
        if (parameter.kind == Kind::image)
            return parameter.info.write_only ? "new(NAME)" : "IMAGE|@NAME";
        return parameter.info.read_only ? "LIST|IMAGE|@NAME"
                                        : "LIST|IMAGE|@NAME|new(NAME)|new(NAME,COUNT)";
    }

    /// The mask is the list that was given. It is square unless a side was given too, or it cannot
    /// be.
    void measure_mask() {
        for (const KernelParameter& parameter : kernel_.parameters) {
            const auto list = words_.value(parameter.name());
            if (parameter.kind == Kind::buffer && list && is_number_list(*list) &&
                role_of(parameter) == Role::unknown &&
                (meaning_of(parameter.name()).is_table ||
                 (mask_count_ == 0 && list->find(',') != std::string::npos)))
                mask_count_ = static_cast<int>(split(*list, ',').size()) / parameter.element.values;
        }
        const auto side = static_cast<int>(std::lround(std::sqrt(mask_count_)));
        mask_width_ = side * side == mask_count_ ? side : mask_count_;
        bool has_height = false;
        bool stated = false;
        for (const KernelParameter& parameter : kernel_.parameters) {
            const Role role = role_of(parameter);
            const Word* word = words_.find(parameter.name());
            has_height |= role == Role::mask_height;
            if (!word ||
                (role != Role::mask_width && role != Role::mask_height && role != Role::mask_side))
                continue;
            const auto given =
                static_cast<int>(kernel_.evaluate(*word, Scalar::i32, ImageSize{1, 1})[0]);
            stated = given > 0 && mask_count_ % given == 0;
            if (stated)
                mask_width_ = role == Role::mask_height ? mask_count_ / given : given;
        }
        if (has_height && !stated && mask_width_ != side)
            mask_count_ = mask_width_ = 0;
    }

    [[nodiscard]] std::optional<std::string> value_for(const KernelParameter& parameter) const {
        if (parameter.kind == Kind::local)
            return std::to_string(spare_local_bytes() / parameter.element.size());
        const auto known = [](bool is, auto value) {
            return is ? std::optional(std::to_string(value)) : std::nullopt;
        };
        const Direction direction = meaning_of(parameter.name()).direction;
        const auto side = [&](int d) -> std::string {
            if (direction == Direction::out)
                return options_.out_size.at(d);
            const int pad = direction != Direction::in ? 0
                            : d == 0                   ? options_.pad.x
                                                       : options_.pad.y;
            return (d == 0 ? "w" : "h") + (pad > 0 ? fmt::format("+{}", 2 * pad) : "");
        };
        const bool has_mask = mask_count_ > 0;
        const auto tile_side = [&](std::size_t d) {
            return known(d < options_.local.size(),
                         d < options_.local.size() ? options_.local[d] + mask_width_ / 2 * 2 : 0);
        };
        switch (role_of(parameter)) {
        case Role::width:
            return side(0);
        case Role::height:
            return side(1);
        case Role::extent:
            return side(0) + "," + side(1);
        case Role::channels:
            return std::to_string(Storage{direction == Direction::out
                                              ? options_.out.value_or(options_.layout)
                                              : options_.layout}
                                      .channels());
        case Role::frame:
            return known(pixels_.output && kernel_.parameters[*pixels_.output].kind == Kind::image,
                         0);
        case Role::mask_side:
        case Role::mask_width:
            return known(has_mask, mask_width_);
        case Role::mask_height:
            return known(has_mask, mask_count_ / std::max(mask_width_, 1));
        case Role::mask_radius:
            return known(has_mask, mask_width_ / 2);
        case Role::mask_count:
            return known(has_mask, mask_count_);
        case Role::offset:
            return "0";
        case Role::group_width:
            return known(!options_.local.empty(), options_.local.empty() ? 0 : options_.local[0]);
        case Role::tile_width:
            return tile_side(0);
        case Role::tile_height:
            return tile_side(1);
        default:
            return std::nullopt;
        }
    }

    /// An equal share of what every device has. Too much does no harm, and too little corrupts.
    [[nodiscard]] std::size_t spare_local_bytes() const {
        constexpr std::size_t promised = 31 * kibibyte; // A driver keeps a little for itself.
        const std::size_t used = kernel_.own_local_bytes;
        const auto sharers =
            std::ranges::count(kernel_.parameters, Kind::local, &KernelParameter::kind);
        return std::max((promised - std::min(used, promised)) / std::max<std::size_t>(sharers, 1),
                        kibibyte);
    }

    const BuiltKernel& kernel_;
    const PixelArguments& pixels_;
    Words words_;
    BindingOptions options_;
    int mask_count_ = 0;
    int mask_width_ = 0;
};

} // namespace

Words complete_binding(const BuiltKernel& kernel, const PixelArguments& pixels,
                       const Words& candidate) {
    return Completion(kernel, pixels, candidate).finish();
}

} // namespace clfilter
