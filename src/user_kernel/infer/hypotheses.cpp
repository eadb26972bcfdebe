#include "user_kernel/infer/hypotheses.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

bool is_side(Role role) {
    return role == Role::width || role == Role::height;
}

class Supposer {
public:
    Supposer(const BuiltKernel& kernel, const PixelArguments& pixels)
        : kernel_(kernel), pixels_(pixels), plain_(plain_hypothesis(kernel)) {}

    std::vector<Hypothesis> all() && {
        // Its trials are as large as the picture, and so too slow for a search.
        if (!is_open("@size"))
            return {};
        add_own_sizes();
        add_lengths();
        const auto is_buffer = [&](std::optional<int> index) {
            return index && kernel_.parameters[*index].kind == UserArgument::Kind::buffer;
        };
        if (pixels_.input && pixels_.output && pixels_.input != pixels_.output) {
            if (is_open("@pad") && is_buffer(pixels_.input))
                add_paddings();
            if (is_open("@out-size") && is_open("@repeat"))
                add_resizings();
        }
        if (is_buffer(pixels_.output) && kernel_.usage.dimensions == 2 && is_open("@range") &&
            is_open("@multiple") && !kernel_.usage.needs_groups)
            for (const int count : {4, 8, 16, 2})
                add(Premise::several, "@range", fmt::format("w/{},h", count))
                    .set({"@multiple", std::to_string(count)});
        if (kernel_.usage.needs_groups && kernel_.required_group.empty() && is_open("@local"))
            add_groups();
        return std::move(list_);
    }

private:
    [[nodiscard]] bool is_open(const std::string& name) const {
        return !kernel_.words.find(name) && !plain_.added.find(name);
    }

    Words& add(Premise kind, const std::string& name, const std::string& value) {
        Words& words = list_.emplace_back(Hypothesis{kind, plain_.added}).added;
        words.set({name, value});
        return words;
    }

    /// The user has given a picture's own size in figures, and a trial picture has another.
    void add_own_sizes() {
        Hypothesis own{Premise::own_sizes, plain_.added};
        for (const KernelParameter& parameter : kernel_.parameters) {
            const Role role = role_of(parameter);
            const auto value = kernel_.words.value(parameter.name());
            const bool is_out = meaning_of(parameter.name()).direction == Direction::out;
            if (!value || !is_number_list(*value) ||
                value->find_first_of("wh") != std::string::npos ||
                (is_out && !is_open("@out-size")) ||
                !(is_side(role) || role == Role::extent || role == Role::stride ||
                  role == Role::count || role == Role::side))
                continue;
            own.reopened.insert(parameter.name());
            if (is_side(role) || role == Role::extent)
                own.added.set({parameter.name(), role == Role::width    ? "w"
                                                 : role == Role::height ? "h"
                                                                        : "w,h"});
        }
        if (!own.reopened.empty())
            list_.push_back(std::move(own));
    }

    /// A number that is named like the picture's size may be that of a list.
    void add_lengths() {
        for (const Word& list : kernel_.words) {
            const auto count = std::ranges::count(list.value, ',') + 1;
            if (list.is_option() || count < 3)
                continue;
            for (const KernelParameter& parameter : kernel_.parameters)
                if (const Role role = role_of(parameter);
                    (is_side(role) || role == Role::count) && is_open(parameter.name()))
                    for (const auto length : {count, std::lround(std::sqrt(count))})
                        if (length == count || length * length == count)
                            add(Premise::lengths, parameter.name(), std::to_string(length));
        }
    }

    /// Small borders, and those that its numbers could be the radius or the side of. The widest is
    /// first, since a kernel that picks among its neighbours may hide that one is too narrow.
    void add_paddings() {
        constexpr std::int64_t widest = 64;
        std::set<std::int64_t, std::greater<>> pads{1, 2, 3, 4};
        for (const Word& word : kernel_.words) {
            const auto count = std::ranges::count(word.value, ',') + 1;
            const auto number =
                count > 1 ? std::lround(std::sqrt(count)) : parse_integer(word.value).value_or(0);
            for (const std::int64_t pad : {number, number / 2, count / 2})
                if (!word.is_option() && pad > 0 && pad <= widest)
                    pads.insert(pad);
        }
        for (const std::int64_t pad : pads)
            add(Premise::padding, "@pad", std::to_string(pad));
    }

    void add_resizings() {
        std::vector<std::array<std::string, 2>> sizes{
            {"h", "w"},     {"w/2", "h/2"}, {"(w+1)/2", "(h+1)/2"}, {"w*2", "h*2"}, {"w-2", "h-2"},
            {"w/4", "h/4"}, {"w", "h*2"},   {"w*2", "h"},           {"w/2", "h"},   {"w", "h/2"}};
        for (const Word& word : kernel_.words) {
            const auto number = word.is_option() ? 0 : parse_integer(word.value).value_or(0);
            if (number < 2 || number > 15 || sizes.size() > 16)
                continue;
            for (const std::string& change :
                 {fmt::format("/{}", number), fmt::format("*{}", number),
                  fmt::format("-{}", number - 1), fmt::format("-{}", 2 * number)})
                if (const std::array size{"w" + change, "h" + change};
                    std::ranges::count(sizes, size) == 0)
                    sizes.push_back(size);
        }
        for (const auto& [width, height] : sizes) {
            const Premise kind = width == "h" ? Premise::turning : Premise::resizing;
            const std::string size = fmt::format("{},{}", width, height);
            add(kind, "@out-size", size);
            // The range that its host states is in terms of the input.
            if (const auto range = kernel_.words.value("@range");
                kind == Premise::turning && (range == "pixels" || range == "swapped")) {
                add(kind, "@out-size", size)
                    .set({"@range", range == "pixels" ? "swapped" : "pixels"});
                list_.back().reopened.insert("@range");
            }
            // A bare width may be the output's.
            Words sides;
            for (const KernelParameter& parameter : kernel_.parameters)
                if (const Role role = role_of(parameter);
                    is_side(role) && is_open(parameter.name()) &&
                    meaning_of(parameter.name()).direction == Direction::unknown)
                    sides.set({parameter.name(), role == Role::width ? width : height});
            if (sides.size() > 0) {
                Words& words = add(kind, "@out-size", size);
                words = words.with(sides);
            }
        }
    }

    /// A group may make fewer pixels than it has items, the rest of which only load a halo.
    void add_overlapping_groups() {
        const Usage& usage = kernel_.usage;
        std::vector<std::size_t> usual = parse_sizes(default_group(kernel_), 1);
        usual.resize(2, 1);
        for (const int halo : {0, 2, 4, 6, 8}) {
            std::vector<std::string> group;
            std::vector<std::string> range;
            std::size_t items = 1;
            for (const int d : {0, 1}) {
                const std::string& text = usage.group_steps.at(d);
                const bool is_number =
                    is_number_list(text) && text.find_first_of("wh") == std::string::npos;
                const int step = !usage.items_along.at(d) ? 1
                                 : is_number
                                     ? static_cast<int>(std::clamp<Number>(
                                           evaluate_list(text, Scalar::f64, {})[0], 1, 1024))
                                     : std::max(static_cast<int>(usual[d]) - halo, 1);
                const int side = usage.items_along.at(d) ? step + halo : 1;
                items *= side;
                group.push_back(std::to_string(side));
                range.push_back(
                    side == step ? std::string(1, "wh"[d])
                                 : fmt::format("{}*(({}+{})/{})", side, "wh"[d], step - 1, step));
            }
            if (items <= kernel_.largest_group)
                add(Premise::groups, "@local", join(group, ",")).set({"@range", join(range, ",")});
        }
    }

    void add_groups() {
        if (kernel_.usage.dimensions == 2 && is_open("@range"))
            add_overlapping_groups();
        using Group = std::pair<std::size_t, std::size_t>;
        for (const auto& [x, y] : kernel_.usage.dimensions < 2
                                      ? std::vector<Group>{{256, 1}, {128, 1}, {32, 1}}
                                      : std::vector<Group>{{16, 16}, {8, 8}, {32, 32}}) {
            const std::string group = y == 1 ? std::to_string(x) : fmt::format("{},{}", x, y);
            if (x * y <= kernel_.largest_group && group != default_group(kernel_))
                add(Premise::groups, "@local", group);
        }
    }

    const BuiltKernel& kernel_;
    const PixelArguments& pixels_;
    Hypothesis plain_;
    std::vector<Hypothesis> list_;
};

} // namespace

Hypothesis plain_hypothesis(const BuiltKernel& kernel) {
    std::array<std::string, 2> size{"w", "h"};
    for (const KernelParameter& parameter : kernel.parameters) {
        const Role role = role_of(parameter);
        const auto value = kernel.words.value(parameter.name());
        if (!value || !is_number_list(*value) ||
            meaning_of(parameter.name()).direction != Direction::out)
            continue;
        const std::size_t comma = value->find(',');
        if (is_side(role) && comma == std::string::npos)
            size.at(role == Role::width ? 0 : 1) = *value;
        if (role == Role::extent && std::ranges::count(*value, ',') == 1)
            size = {value->substr(0, comma), value->substr(comma + 1)};
    }
    Hypothesis plain;
    if (!kernel.words.find("@out-size") && (size[0] != "w" || size[1] != "h"))
        plain.added.set({"@out-size", size[0] + "," + size[1]});
    return plain;
}

std::vector<Hypothesis> further_hypotheses(const BuiltKernel& kernel,
                                           const PixelArguments& pixels) {
    return Supposer(kernel, pixels).all();
}

std::optional<Hypothesis> measured_hypothesis(const Hypothesis& tried, const Binding& binding,
                                              const Dependence& dependence, bool reads_inside) {
    const BuiltKernel& built = *binding.built;
    const UserKernel& kernel = *binding.kernel;
    const auto is_open = [&](const std::string& name) { return !built.words.find(name); };
    Hypothesis measured = tried;
    if (dependence.has_false_channels && !kernel.in.texel && is_open("@layout") &&
        is_open("@range") && built.usage.dimensions == 2) {
        const int count = kernel.out.channels();
        const auto [width, height] = binding.options.out_size;
        const auto step = [&](int d) {
            return dependence.map ? std::max(1L, std::lround(1 / dependence.map->at(d).scale)) : 1;
        };
        measured.kind = Premise::several;
        measured.added.set({"@layout", "gray"});
        measured.added.set({"@range", fmt::format("{}/{},{}", width, count, height)});
        measured.added.set({"@multiple", fmt::format("{},{}", count * step(0), step(1))});
        for (const KernelParameter& parameter : built.parameters)
            if (role_of(parameter) == Role::width && is_open(parameter.name()))
                measured.added.set(
                    {parameter.name(),
                     fmt::format("({})/{}", binding.words.value(parameter.name()).value_or(""),
                                 count)});
        return measured;
    }
    const Pad shift = dependence.shift();
    const Pad pad{kernel.pad.x - shift.x, kernel.pad.y - shift.y};
    if (shift.is_none() || !dependence.spreads || !is_open("@pad") || std::min(pad.x, pad.y) < 0 ||
        kernel.in.texel || kernel.in_place() || (kernel.pad.is_none() && reads_inside))
        return std::nullopt;
    measured.kind = Premise::padding;
    measured.added.set(
        {"@pad", pad.x == pad.y ? std::to_string(pad.x) : fmt::format("{},{}", pad.x, pad.y)});
    return measured;
}

std::vector<Candidate> candidates_under(const Hypothesis& hypothesis, const BuiltKernel& kernel,
                                        const PixelArguments& pixels) {
    BuiltKernel supposed = kernel;
    const auto is_reopened = [&](const Word& word) {
        return hypothesis.reopened.contains(word.name);
    };
    supposed.words = kernel.words.without(is_reopened).with(hypothesis.added);
    std::vector<Candidate> candidates = list_candidates(supposed, pixels);
    for (Candidate& candidate : candidates)
        candidate.words = candidate.words.with(hypothesis.added);
    return candidates;
}

} // namespace clfilter
