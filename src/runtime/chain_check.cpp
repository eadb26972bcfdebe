#include "runtime/chain_check.hpp"

#include "codec/formats.hpp"
#include "opencl/quirks.hpp"
#include "user_kernel/check/trial.hpp"

#include <algorithm>

namespace clfilter {
namespace {

std::string describe_argument(const Binding& binding, int index) {
    const UserKernel& kernel = *binding.kernel;
    const KernelParameter& parameter = binding.built->parameters[index];
    const bool is_output =
        index == kernel.output || std::ranges::count(kernel.output_planes, index) > 0;
    if (!is_output && index != kernel.input && std::ranges::count(kernel.input_planes, index) == 0)
        return binding.words
            .value(parameter.kind == UserArgument::Kind::sampler ? "@sampler" : parameter.name())
            .value_or("");
    const Storage& storage = is_output ? kernel.out : kernel.in;
    const bool may_inherit =
        binding.built->context.follows_kernel && !kernel.scale_is_stated && is_real(storage.sample);
    return fmt::format(
        "{}, {}{}",
        kernel.in_place() ? "the picture, in place"
        : is_output       ? "the output"
                          : "the input",
        layout_names.at(static_cast<int>(storage.layout)),
        storage.texel ? ""
                      : fmt::format(", white is {}{}", storage.white,
                                    may_inherit ? " unless the kernel before has another" : ""));
}

CheckedKernel describe(const KernelRequest& request, const Binding& binding,
                       const std::optional<Image>& own) {
    const KernelSource& source = request.source();
    Words alone = source.given.with(binding.inferred());
    for (const NamedArgument& other : binding.kernel->named)
        if (!other.is_new)
            alone.set(
                {binding.built->parameters[other.index].name(),
                 other.is_array ? "zeros(" + source.context.names.at(other.name) + ")" : "@input"});
    CheckedKernel checked{source.path,
                          source.program.restore(as_written(binding.kernel->entry.name)),
                          binding.kernel->entry.label,
                          request.text_of(binding),
                          binding.in_words(),
                          source.path + alone.text()};
    checked.size = own ? ImageSize{own->width(), own->height()}
                       : binding.only_size.value_or(ImageSize{640, 480});
    const UserLaunch launch = binding.kernel->launch_for(checked.size).launch;
    checked.range = launch.ids.range;
    for (int index = 0; index < std::ssize(binding.built->parameters); ++index) {
        const KernelParameter& parameter = binding.built->parameters[index];
        const UserArgument& argument = launch.arguments[index];
        checked.arguments.push_back(
            {parameter.name(), parameter.info.type, describe_argument(binding, index),
             argument.size / std::max<std::size_t>(argument.planes.size(), 1)});
    }
    return checked;
}

/// Only now do its kernels meet what the others really make.
void check_whole(Executor& executor, const BoundChain& chain, const std::optional<Image>& own,
                 std::vector<Finding>& findings) {
    const auto hush = executor.reporter().hush(Chatter::trial);
    const Binding& first = chain.kernels.front();
    std::vector<Image> pictures;
    for (const ImageSize size : first.only_size ? std::vector{*first.only_size}
                                                : PixelTrial::sizes_for(first, TrialSize::medium))
        pictures.push_back(PixelTrial(executor, first, size).pattern(Pattern::noise));
    if (own)
        pictures.push_back(*own);
    for (const Image& picture : pictures) {
        try {
            executor.run(chain.plan, picture, {}, chain.files);
        } catch (const Error& error) {
            findings.push_back(
                {error.fault() == Fault::file ? Severity::warning : Severity::error, error.what()});
            return;
        }
        for (const Doubt& doubt : executor.doubts())
            if (doubt.kind == Doubt::Kind::not_numbers &&
                std::ranges::count(findings, doubt.text, &Finding::message) == 0)
                findings.push_back({Severity::error, doubt.text});
    }
}

} // namespace

ChainCheck CheckChain::serve(Runtime& runtime, const Call& call,
                             const std::function<void(const Event&)>& announce) const {
    Executor executor(runtime.device(call).engine, call);
    ChainCheck check{executor.engine().device().name};
    const auto own = picture.empty() ? std::nullopt : std::optional(load_image(picture));
    std::vector<std::pair<Binding, Opinion>> bound;
    for (const KernelRequest* kernel : chain.kernels())
        check.kernels.push_back(
            describe(*kernel, bound.emplace_back(kernel->bind(executor)).first, own));
    if (own)
        bound.front().first.require_fit(own->extent());
    announce(check);
    const auto has_errors = [](const std::vector<Finding>& findings) {
        return std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
    };
    for (std::size_t i = 0; i < bound.size(); ++i) {
        const auto& [binding, opinion] = bound[i];
        // A later kernel gets the user's picture in the run of the whole.
        auto [findings, has_guard] =
            check_kernel(executor, binding, own && i == 0 ? &*own : nullptr);
        if (!opinion.refusal.empty() && !has_errors(findings))
            findings.push_back({Severity::error, opinion.refusal});
        if (const auto warning =
                warning_of(binding.kernel->entry.label, binding.in_words(), opinion.assumptions);
            warning && !has_errors(findings))
            findings.push_back({Severity::warning, *warning});
        // A read ahead of its guard, or a barrier behind it, shows only with the ids that a host
        // adds.
        if (has_guard && !binding.built->words.find("@round")) {
            CheckedKernel& kernel = check.kernels[i];
            kernel.alone = kernel.file + Words::parse(kernel.alone.substr(kernel.file.size()))
                                             .with(Words::parse("@round=range"))
                                             .text();
        }
        std::ranges::move(findings, std::back_inserter(check.findings));
    }
    if (bound.size() > 1 && !has_errors(check.findings))
        check_whole(executor, chain.bind_in_memory(executor, false), own, check.findings);
    return check;
}

} // namespace clfilter
