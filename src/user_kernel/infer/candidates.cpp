#include "user_kernel/infer/inference.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace clfilter {
namespace {

using Candidates = std::vector<Candidate>;

const char* name_of(Layout layout) {
    return layout_names.at(static_cast<int>(layout));
}

Candidate candidate(const std::string& name, const std::string& value, int preference = 0) {
    Candidate result{.preference = preference};
    result.words.set({name, value});
    return result;
}

Candidates product(const Candidates& firsts, const Candidates& seconds) {
    Candidates result;
    for (const Candidate& a : firsts)
        for (const Candidate& b : seconds)
            result.push_back({a.words.with(b.words), a.inset + b.inset,
                              a.usual_range && b.usual_range, a.stage + b.stage,
                              a.preference + b.preference});
    return result;
}

class Lister {
public:
    Lister(const BuiltKernel& kernel, const PixelArguments& pixels)
        : kernel_(kernel), pixels_(pixels), given_(BindingOptions::parse(kernel.words)),
          input_index_(pixels.input.value_or(pixels.output.value_or(0))),
          output_index_(pixels.output.value_or(input_index_)),
          input_(kernel.parameters.at(input_index_)), output_(kernel.parameters.at(output_index_)) {
    }

    [[nodiscard]] Candidates all() const {
        if (!pixels_.input && !pixels_.output)
            return array_ranges();
        Candidates result;
        for (const Candidate& base :
             product(product(ranges(), roundings()), product(layouts(), packings())))
            for (const Candidate& each :
                 product(product({base}, units(base.words)), furthers(base.words)))
                result.push_back(each);
        return result;
    }

private:
    [[nodiscard]] bool is_given(const char* name) const { return kernel_.words.find(name); }

    /// The names of the parameters that have `role` and no value yet.
    [[nodiscard]] std::vector<std::string> open(Role role) const {
        std::vector<std::string> names;
        for (int index = 0; index < std::ssize(kernel_.parameters); ++index)
            if (const KernelParameter& parameter = kernel_.parameters[index];
                role_of(parameter) == role && !pixels_.holds(index) &&
                !kernel_.words.find(parameter.name()))
                names.push_back(parameter.name());
        return names;
    }

    [[nodiscard]] bool is_packed(const KernelParameter& parameter) const {
        return could_be_packed(parameter) &&
               (is_given("@packed") ? given_.packed : kernel_.usage.packs_pixels);
    }

    [[nodiscard]] std::vector<Layout> layouts_for(const KernelParameter& parameter) const {
        if (!(&parameter == &input_ && pixels_.input ? pixels_.input_planes : pixels_.output_planes)
                 .empty())
            return {Layout::planar};
        // An image2d_t gives red first, however it is stored.
        const bool is_reversed =
            kernel_.usage.blue_first && parameter.kind == UserArgument::Kind::buffer;
        const Layout four = is_reversed ? Layout::bgra : Layout::rgba;
        const Layout three = is_reversed ? Layout::bgr : Layout::rgb;
        if (const auto layout = is_packed(parameter) ? Layout::rgba : natural_layout(parameter))
            return {layout == Layout::rgba ? four : three};
        return {four, three, Layout::planar, Layout::gray};
    }

    [[nodiscard]] Candidates layouts() const {
        const auto ins = is_given("@layout") ? std::vector{given_.layout} : layouts_for(input_);
        auto outs = given_.out    ? std::vector{*given_.out}
                    : given_.each ? ins
                                  : layouts_for(output_);
        const bool alike = input_.info.type == output_.info.type &&
                           pixels_.input_planes.empty() == pixels_.output_planes.empty();
        if (is_given("@layout") && !given_.out &&
            (outs.size() > 1 || alike || given_.layout == Layout::bgra ||
             given_.layout == Layout::bgr))
            outs = outs.size() > 1 && &input_ != &output_
                       ? std::vector{given_.layout, Layout::gray, Layout::rgba}
                       : ins;
        // A kernel that is told the number of channels takes any, and then gets the usual.
        const bool is_told = !open(Role::channels).empty() || is_given("@layout");
        Candidates result;
        for (const bool same : {true, false}) {
            for (const Layout in : ins) {
                for (const Layout out : outs) {
                    const bool plausible = in == out || ins.size() == 1 || outs.size() == 1 ||
                                           out == Layout::gray || in == Layout::gray;
                    if ((in == out) != same || !plausible || (!same && &input_ == &output_))
                        continue;
                    result.push_back(candidate("@layout", name_of(in),
                                               is_told ? -static_cast<int>(result.size())
                                               : same  ? 0
                                                       : -2));
                    if (in == Layout::gray || out == Layout::gray)
                        result.back().stage = " grey";
                    if (&input_ != &output_)
                        result.back().words.set({"@out", name_of(out)});
                }
            }
        }
        if (result.empty())
            result.push_back(candidate("@layout", name_of(outs.front())));
        return result;
    }

    [[nodiscard]] Candidates packings() const {
        if (!could_be_packed(input_) && !could_be_packed(output_))
            return {{}};
        if (is_given("@packed") || kernel_.usage.packs_pixels || !is_given("@layout") ||
            given_.layout > Layout::bgra)
            return {candidate("@packed", is_packed(input_) || is_packed(output_) ? "yes" : "no")};
        return {candidate("@packed", "yes", 1), candidate("@packed", "no")};
    }

    /// Such a kernel would fill the buffer under a swapped range, and its fault would be hidden.
    [[nodiscard]] bool steps_by_height() const {
        const auto multiplies = [&](Role role) {
            return std::ranges::any_of(open(role), [&](const std::string& name) {
                return kernel_.usage.factors.contains(name);
            });
        };
        return multiplies(Role::height) &&
               (kernel_.usage.rows_first == false ||
                (!multiplies(Role::width) && !multiplies(Role::stride)));
    }

    [[nodiscard]] Candidates ranges() const {
        const Usage& usage = kernel_.usage;
        if (is_given("@range"))
            return {{}};
        Candidates result;
        const auto add = [&](const std::string& range, int inset = 0, int preference = 0) {
            result.push_back(candidate("@range", range, preference));
            result.back().inset = inset;
            result.back().stage = range;
            result.back().usual_range = result.size() == 1;
        };
        if (usage.dimensions < 2) {
            add(usage.dimensions == 0 ? "1" : "linear");
            if (usage.dimensions == 1)
                for (const char* range : {"bytes", "h", "w"})
                    add(range);
            return result;
        }
        add("pixels", 0, usage.rows_first == true ? 0 : 1);
        if (!steps_by_height())
            add("swapped", 0, usage.rows_first == true ? 1 : 0);
        if (usage.rows_first == true && output_.kind == UserArgument::Kind::image)
            std::ranges::reverse(result);
        // Each item may place one pixel of the input.
        if (given_.resizes() && output_.kind == UserArgument::Kind::buffer &&
            usage.dimensions == 2) {
            add("w,h");
            result.back().usual_range = true;
        }
        if (output_.kind == UserArgument::Kind::image || !pixels_.output || given_.resizes())
            return result;
        add("interior", 1);
        if (usage.dimensions == 2) {
            add("h-2,w-2", 1);
            add("w-4,h-4", 2);
            add("w-6,h-6", 3);
        }
        return result;
    }

    /// A kernel that takes no picture has an item for each element of one of its buffers.
    [[nodiscard]] Candidates array_ranges() const {
        if (is_given("@range"))
            return {{}};
        Candidates result;
        for (const Word& word : kernel_.words) {
            const auto link = link_of(word);
            if (!link || kernel_.usage.dimensions != 1 || !result.empty())
                continue;
            const auto known = kernel_.context.names.find(link->name);
            const std::string count =
                link->is_new || known == kernel_.context.names.end() ? link->count : known->second;
            if (!count.empty())
                result.push_back(candidate("@range", count));
        }
        return result.empty() ? Candidates{ranges().front()} : result;
    }

    /// The layouts that are open for its named pictures and new ones.
    [[nodiscard]] Candidates furthers(const Words& base) const {
        const BindingOptions options = BindingOptions::parse(kernel_.words.with(base));
        for (const KernelParameter& parameter : kernel_.parameters) {
            const Word* word = kernel_.words.find(parameter.name());
            const auto link = word && !is_given("@further") ? link_of(*word) : std::nullopt;
            if (!link || is_array(kernel_, parameter, *link))
                continue;
            const auto layouts =
                further_layouts(kernel_, pixels_, parameter, link->is_new, options);
            if (layouts.size() > 1)
                return {candidate("@further", name_of(layouts[0])),
                        candidate("@further", name_of(layouts[1]), -1)};
        }
        return {{}};
    }

    /// As in a matrix of M by N, either may be the width.
    [[nodiscard]] Candidates sides() const {
        std::vector<std::string> names = open(Role::side);
        for (const std::string& name : open(Role::count))
            if (lower_case(name) == "n" && has_sides())
                names.push_back(name);
        if (names.empty() || kernel_.usage.dimensions < 2)
            return {{}};
        Candidates result(2);
        for (std::size_t i = 0; i < names.size(); ++i) {
            result[0].words.set({names[i], i == 0 ? "h" : "w"});
            result[1].words.set({names[i], i == 0 ? "w" : "h"});
        }
        return result;
    }

    /// Whether an N is a side, and not the number of pixels.
    [[nodiscard]] bool has_sides() const {
        return kernel_.usage.dimensions >= 2 &&
               std::ranges::any_of(kernel_.parameters, [](const KernelParameter& each) {
                   return role_of(each) == Role::side;
               });
    }

    [[nodiscard]] Candidates roundings() const {
        const Usage& usage = kernel_.usage;
        if (is_given("@round") || given_.driver_groups || usage.may_split ||
            (!usage.needs_groups && given_.local.empty()))
            return {{}};
        // No band can show a write outside an image, so the kernel must be able to avoid one.
        const bool knows_size = !open(Role::width).empty() || !open(Role::extent).empty() ||
                                usage.mentions("get_image_width") ||
                                usage.mentions("get_image_dim");
        if (output_.kind == UserArgument::Kind::image && !knows_size)
            return {candidate("@round", "image")};
        return {candidate("@round", "range", 1), candidate("@round", "image")};
    }

    /// A count is of elements and a stride is in bytes, but kernels that mean otherwise are common.
    [[nodiscard]] Candidates units(const Words& base) const {
        const BindingOptions options = BindingOptions::parse(kernel_.words.with(base));
        const auto storage_for = [&](const std::string& name) {
            return meaning_of(name).direction == Direction::out || !pixels_.input
                       ? storage_of(kernel_, output_index_, options.out.value_or(options.layout),
                                    options)
                       : storage_of(kernel_, input_index_, options.layout, options);
        };
        const auto times = [](const std::string& text, std::size_t factor, int lanes) {
            if (factor % lanes != 0)
                return fmt::format("({}*{}+{})/{}", text, factor, lanes - 1, lanes);
            return factor / lanes == 1 ? text : fmt::format("{}*{}", text, factor / lanes);
        };
        const auto side = [&](const std::string& name, int d) -> std::string {
            if (meaning_of(name).direction == Direction::out && options.resizes())
                return "(" + options.out_size.at(d) + ")";
            return d == 0 ? "w" : "h";
        };
        std::array<Candidate, 2> counts{Candidate{.preference = 1}};
        for (const std::string& name : open(Role::count)) {
            const Storage storage = storage_for(name);
            const std::string pixels = side(name, 0) + "*" + side(name, 1);
            const bool has_planes = !pixels_.input_planes.empty();
            if (lower_case(name) == "n" && has_sides())
                continue;
            counts[0].words.set(
                {name, times(pixels, has_planes ? 1 : storage.channels(), storage.lanes)});
            counts[1].words.set({name, pixels});
        }
        std::array<Candidate, 2> strides{Candidate{.preference = 1}};
        for (const std::string& name : open(Role::stride)) {
            const Storage storage = storage_for(name);
            const std::size_t samples = storage.samples_apart();
            const bool padded =
                options.pad.x > 0 &&
                (meaning_of(name).direction != Direction::out || &input_ == &output_);
            const std::string width =
                padded ? fmt::format("(w+{})", 2 * options.pad.x) : side(name, 0);
            strides[0].words.set({name, times(width, samples * size_of(storage.sample), 1)});
            strides[1].words.set({name, times(width, samples, storage.lanes)});
        }
        // Bytes that are taken for elements may lie beyond any guard band.
        strides[0].stage = strides[0].words.text() == strides[1].words.text() ? "" : " in bytes";
        const auto distinct = [](const std::array<Candidate, 2>& pair) {
            return Candidates(pair.begin(),
                              pair.end() - (pair[0].words.text() == pair[1].words.text() ? 1 : 0));
        };
        Candidates steps = distinct(strides);
        // Beside a width, a bare stride may be that of a pixel.
        if (const int channels = storage_for("").channels();
            open(Role::stride) == std::vector<std::string>{"stride"} &&
            !open(Role::width).empty() && channels > 1) {
            steps.push_back(candidate("stride", std::to_string(channels), -1));
            steps.back().stage = " by channels";
        }
        return product(product(distinct(counts), steps), sides());
    }

    const BuiltKernel& kernel_;
    const PixelArguments& pixels_;
    BindingOptions given_;
    int input_index_; ///< Each stands in for the other, if that is missing.
    int output_index_;
    const KernelParameter& input_;
    const KernelParameter& output_;
};

} // namespace

std::vector<Candidate> list_candidates(const BuiltKernel& kernel, const PixelArguments& pixels) {
    if (kernel.parameters.empty())
        throw Error(Fault::kernel, "{} takes no arguments", kernel.entry.label);
    return Lister(kernel, pixels).all();
}

} // namespace clfilter
