#include "runtime/chain_request.hpp"

#include "base/controls.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "filters/missing_rule.hpp"
#include "runtime/assessment.hpp"

namespace clfilter {

ChainRequest::ChainRequest(const std::vector<FilterText>& filters, const SourceOptions& options,
                           Reporter& reporter, bool labels) {
    constexpr std::size_t longest_chain = 256;
    if (filters.size() > longest_chain)
        throw Error(Fault::usage, "a chain of {} filters is past the limit of {}", filters.size(),
                    longest_chain)
            .with_hint("run it in parts");
    for (const FilterText& filter : filters) {
        try {
            add(filter, options, reporter, labels);
        } catch (const Error& error) {
            if (filter.place.empty() || error.fault() != Fault::usage)
                throw;
            throw Error(Fault::usage, About{filter.place}, "{}", error.what());
        }
    }
}

void ChainRequest::add(const FilterText& filter, const SourceOptions& options, Reporter& reporter,
                       bool labels) {
    if (const std::optional<std::string> path = kernel_path(filter.text)) {
        if (labels)
            throw Error(Fault::usage, About{printable(*path)},
                        "a kernel could invent classes, so it does not go with {}",
                        Control::labels);
        add_kernel(KernelRequest(filter.text, options, reporter, filter.folder));
        stages_.back().add(nullptr, labels);
        return;
    }
    const Step& step = std::get<SendableStep>(
        steps_.emplace_back(SendableStep(filter.text, filter.folder, labels)));
    take_links(step);
    stages_.back().add(&step, labels);
    if (labels && !pictures_.empty())
        throw Error(Fault::usage, About{step.filter->name}, "a further file does not go with {}",
                    Control::labels);
    if (!step.links.projection)
        return;
    if (!savings_.empty())
        throw Error(Fault::usage, "save cannot come before project, which makes fewer pages")
            .with_hint("write those pages in a run of their own");
    stages_.push_back({steps_.size(), steps_.size()});
    context_.names = ChainContext().names;
}

std::string ChainRequest::tables() const {
    std::string digests;
    for (const auto& step : steps_)
        if (const auto* builtin = std::get_if<SendableStep>(&step))
            for (const auto& [path, bytes] : builtin->files())
                digests += digest(bytes);
    return digests;
}

void ChainRequest::add_kernel(KernelRequest kernel) {
    auto* before = steps_.empty() ? nullptr : std::get_if<KernelRequest>(&steps_.back());
    if (before)
        before->context().precedes_kernel = true;
    kernel.context() = context_;
    for (const Word& word : kernel.source().defaults.with(kernel.source().given)) {
        const auto link = link_of(word);
        uses_input_ |= link && link->name == "input";
        if (link && link->is_new)
            context_.names[link->name] = link->count;
    }
    context_.follows_kernel = true;
    steps_.emplace_back(std::move(kernel));
}

void ChainRequest::take_links(const Step& step) {
    const std::vector<std::string> names = context_.written_names();
    // These pass on a kernel's picture as it is.
    const bool keeps = !step.links.name.empty() || step.links.saving || step.filter->name == "use";
    context_.follows_kernel = context_.follows_kernel && keeps;
    const About about{step.filter->name};
    for (const std::string& picture : step.links.pictures) {
        const bool is_name = picture.starts_with('@');
        uses_input_ |= picture == "@input";
        if (is_name && std::ranges::count(names, picture) == 0) {
            const std::string nearest = suggestion(picture, names);
            throw Error(Fault::usage, about, "no picture is named {} at this point{}",
                        quote(picture),
                        nearest.empty()
                            ? "; use " + printable(one_of(names)) + ", or name one first with keep"
                            : nearest);
        }
        if (picture == standard_stream)
            throw Error(Fault::usage, about, "a further picture cannot come from standard input");
        if (std::error_code absent;
            std::ranges::count(names, "@" + picture) > 0 && !fs::exists(picture, absent))
            throw Error(Fault::usage, about, "there is no file {}", quote(picture))
                .with_hint("did you mean {}?", quote("@" + picture));
        if (!is_name)
            pictures_.insert(picture);
    }
    if (!step.links.name.empty())
        context_.names[step.links.name] = "";
    if (const auto& saving = step.links.saving) {
        if (!saving->format.empty() && !writable_format(saving->format))
            throw Error(Fault::usage, about, "format {}", format_refusal(saving->format));
        savings_.push_back(*saving);
    }
}

bool ChainRequest::is_local() const {
    return pictures_.empty() && std::ranges::all_of(steps_, [](const auto& step) {
               const Step* builtin = std::get_if<SendableStep>(&step);
               return builtin && builtin->filter->is_local;
           });
}

int ChainRequest::most_shrinking(const Extent& source) const {
    const Step* first = steps_.empty() ? nullptr : std::get_if<SendableStep>(&steps_.front());
    return first && !uses_input_ ? first->most_shrinking(source) : 1;
}

std::optional<Chain> ChainRequest::builtin_chain() const {
    Chain chain;
    for (const auto& step : steps_) {
        if (!std::holds_alternative<SendableStep>(step))
            return std::nullopt;
        chain.push_back(std::get<SendableStep>(step).plan);
    }
    return chain;
}

Chain ChainRequest::bind(Executor& executor, bool safely, std::vector<Binding>& bindings) const {
    Chain chain;
    for (const auto& step : steps_) {
        const auto* kernel = std::get_if<KernelRequest>(&step);
        if (kernel)
            bindings.push_back(safely ? kernel->bind_safely(executor)
                                      : kernel->bind(executor).first);
        chain.push_back(
            kernel ? with_missing_as_nan(printable(kernel->source().path), bindings.back().plan())
                   : std::get<SendableStep>(step).plan);
    }
    return chain;
}

Chain ChainRequest::bind(Executor& executor) const {
    std::vector<Binding> bindings;
    return bind(executor, true, bindings);
}

BoundChain ChainRequest::bind_in_memory(Executor& executor, bool safely) const {
    BoundChain bound;
    bound.plan = plan_of(bind(executor, safely, bound.kernels));
    for (const std::string& path : pictures_)
        bound.files.emplace(path, load_image(path));
    return bound;
}

std::vector<const KernelRequest*> ChainRequest::kernels() const {
    std::vector<const KernelRequest*> kernels;
    for (const auto& step : steps_)
        if (const auto* kernel = std::get_if<KernelRequest>(&step))
            kernels.push_back(kernel);
    return kernels;
}

Supervision ChainRequest::supervision(double timeout) const {
    std::vector<std::string> paths;
    for (const KernelRequest* kernel : kernels())
        paths.push_back(printable(kernel->source().path));
    return {paths.empty() ? "the chain" : join(paths, ", "), timeout};
}

void ChainRequest::settle(Runtime& runtime, double timeout, const Call& call,
                          const Entry& picture) {
    for (auto& step : steps_)
        if (auto* kernel = std::get_if<KernelRequest>(&step))
            settle_kernel(runtime, *kernel, timeout, call, picture);
}

} // namespace clfilter
