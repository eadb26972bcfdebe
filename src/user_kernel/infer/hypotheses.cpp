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

    std::vector<Hypothesis> all(const std::vector<Pace>& paces, const Dependence& dependence) && {
        // Its trials are as large as the picture, and so too slow for a search.
        if (!is_open("@size"))
            return {};
        add_own_sizes();
        add_lengths();
        const auto is_buffer = [&](std::optional<int> index) {
            return index && kernel_.parameters[*index].kind == UserArgument::Kind::buffer;
        };
        const bool may_resize = pixels_.input && pixels_.output &&
                                pixels_.input != pixels_.output && is_open("@out-size") &&
                                is_open("@repeat");
        for (const Pace& pace : paces) {
            if (is_open("@pad") && is_buffer(pixels_.input))
                add_padding(pace);
            if (may_resize)
                add_resizings(pace);
        }
        if (const auto& map = dependence.map; may_resize && map)
            add_scaling((*map)[0].scale, (*map)[1].scale);
        if (may_resize)
            add_resizing(Premise::turning, "h", "w");
        if (is_buffer(pixels_.output) && kernel_.usage.dimensions == 2 && is_open("@range") &&
            is_open("@multiple") && !kernel_.usage.needs_groups)
            for (const auto& [x, y] : {std::pair{4, 1}, {8, 1}, {16, 1}, {2, 1}, {2, 2}})
                add(Premise::several, "@range", fmt::format("w/{},{}", x, y == 1 ? "h" : "h/2"))
                    .set({"@multiple", fmt::format("{},{}", x, y)});
        // An item may stand for one sample, and not for a pixel.
        if (is_buffer(pixels_.output) && kernel_.usage.dimensions >= 2 && is_open("@range"))
            for (const int channels : {3, 4})
                add(Premise::several, "@range",
                    fmt::format("{}{}w,h", channels, kernel_.usage.dimensions == 2 ? '*' : ','));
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
            // So few elements are no picture, and a window of as many as one has would crash.
            if (role == Role::count && parse_integer(*value).value_or(64) < 64)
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
            const long long count = std::ranges::count(list.value, ',') + 1;
            if (list.is_option() || count < 3)
                continue;
            for (const KernelParameter& parameter : kernel_.parameters)
                if (const Role role = role_of(parameter);
                    (is_side(role) || role == Role::count) && is_open(parameter.name()))
                    for (const auto length : {count, std::llround(std::sqrt(count))})
                        if (length == count || length * length == count)
                            add(Premise::lengths, parameter.name(), std::to_string(length));
        }
    }

    /// The open arguments with this role that are named for neither the input nor the output.
    [[nodiscard]] std::vector<std::string> bare(Role role) const {
        std::vector<std::string> names;
        for (const KernelParameter& parameter : kernel_.parameters)
            if (role_of(parameter) == role && is_open(parameter.name()) &&
                meaning_of(parameter.name()).direction == Direction::unknown)
                names.push_back(parameter.name());
        return names;
    }

    /// Rows of the input that are longer than the output's have a pad. Where both are told, the
    /// rows that the window reaches down give it.
    void add_padding(const Pace& pace) {
        constexpr long widest = 64;
        const double longer = pace.width * (1 / pace.ratio - 1) / 2;
        const long pad =
            std::abs(longer) < 0.5 ? (std::lround(pace.lead) + 1) / 2 : std::lround(longer);
        if (pad < 1 || pad > widest || std::abs(std::remainder(longer, 1)) > 0.3)
            return;
        add(Premise::padding, "@pad", std::to_string(pad));
        if (const auto widths = bare(Role::width); widths.size() > 1)
            for (const std::string& name : widths)
                add(Premise::padding, "@pad", std::to_string(pad))
                    .set({name, fmt::format("w+{}", 2 * pad)});
    }

    /// The ratio is that of the areas, or of one side if the kernel is told its output's width.
    void add_resizings(const Pace& pace) {
        const long shorter = std::lround(pace.width * (1 - pace.ratio));
        if (const long margin = shorter == 0 ? std::lround(pace.lead) : shorter;
            margin > 0 && pace.ratio > 0.53)
            add_resizing(Premise::cropping, fmt::format("w-{}", margin),
                         fmt::format("h-{}", margin));
        add_scaling(std::sqrt(pace.ratio), std::sqrt(pace.ratio));
        if (shorter == 0) {
            add_scaling(2, 1);
            add_scaling(0.5, 1);
        } else {
            add_scaling(pace.ratio, pace.ratio);
            add_scaling(1, pace.ratio);
            add_scaling(pace.ratio, 1);
        }
    }

    void add_scaling(double across, double down) {
        if (!is_near_whole(across) || !is_near_whole(down))
            return;
        const std::string width = scaled_side("w", across);
        const std::string height = scaled_side("h", down);
        const long step = std::lround(1 / across);
        const bool shrinks = step > 1 && step == std::lround(1 / down);
        // A kernel that multiplies its output's width to get the input's needs a whole multiple.
        if (width != "w" || height != "h")
            add_resizing(Premise::resizing, width, height, shrinks ? step : 1);
        if (shrinks)
            add(Premise::resizing, "@out-size",
                fmt::format("(w+{0})/{1},(h+{0})/{1}", step - 1, step));
    }

    void add_resizing(Premise kind, const std::string& width, const std::string& height,
                      long multiple = 1) {
        const std::string size = fmt::format("{},{}", width, height);
        add(kind, "@out-size", size);
        // The range that its host states is in terms of the input.
        if (const auto range = kernel_.words.value("@range");
            kind == Premise::turning && (range == "pixels" || range == "swapped")) {
            add(kind, "@out-size", size).set({"@range", range == "pixels" ? "swapped" : "pixels"});
            list_.back().reopened.insert("@range");
        }
        // A bare width may be the output's.
        Words& words = add(kind, "@out-size", size);
        for (const Role role : {Role::width, Role::height})
            for (const std::string& name : bare(role))
                words.set({name, role == Role::width ? width : height});
        if (multiple > 1 && is_open("@multiple") && !bare(Role::width).empty()) {
            Hypothesis whole = list_.back();
            whole.added.set({"@multiple", fmt::format("{0},{0}", multiple)});
            list_.push_back(std::move(whole));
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
            if (items > kernel_.largest_group)
                continue;
            add(Premise::groups, "@local", join(group, ",")).set({"@range", join(range, ",")});
            if (halo > 0 && usage.tile.empty() && !is_number_list(usage.group_steps[0]))
                list_.back().doubts = {
                    {"its work-groups seem to overlap, and their size is only a guess",
                     "state its @range and @local"}};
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

std::vector<Hypothesis> further_hypotheses(const BuiltKernel& kernel, const PixelArguments& pixels,
                                           const std::vector<Pace>& paces,
                                           const Dependence& dependence) {
    return Supposer(kernel, pixels).all(paces, dependence);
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
    if (shift.is_none() || !dependence.spreads() || !is_open("@pad") ||
        std::min(pad.x, pad.y) < 0 || kernel.in.texel || kernel.in_place() ||
        (kernel.pad.is_none() && reads_inside))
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
