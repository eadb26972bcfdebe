#include "trace/recorded_case.hpp"

#include "base/os/filesystem.hpp"
#include "codec/formats.hpp"
#include "trace/recorded_pictures.hpp"
#include "user_kernel/run/arguments.hpp"
#include "user_kernel/run/plain_launch.hpp"

namespace clfilter {
namespace {

using layer::RecordedArgument;

Engine& engine_of(Runtime& runtime, const Call& call, const RecordedCase& recorded) {
    try {
        return runtime.device(call, recorded.device).engine;
    } catch (const Error&) {
        return runtime.device(call).engine; // The program may have had drivers of its own.
    }
}

KernelSource source_of(const RecordedCase& recorded, const std::string& folder) {
    SourceOptions options{.defines = recorded.defines, .build_options = recorded.build_options};
    for (const std::string& included : recorded.include_folders)
        options.include_folders.push_back(fs::path(folder) / included);
    return load_kernel_source(recorded.kernel_text(), options, folder);
}

class CaseWriter {
public:
    CaseWriter(const WriteCase& request, const BuiltKernel& kernel)
        : request_(request), kernel_(kernel), recorded_(request.recorded),
          launch_(read_kept<layer::RecordedLaunch>(request.before)) {
        if (!request.after.empty())
            after_ = read_kept<layer::RecordAfter>(request.after).memory;
    }

    WriteCase::Reply write() && {
        if (launch_.arguments.size() != kernel_.parameters.size())
            throw Error(Fault::kernel, "built from its recorded source, it has other arguments");
        const NdRange& range = launch_.range;
        const auto sides = [&](const auto& all) {
            return std::vector(all.begin(), all.begin() + range.dimensions);
        };
        LaunchRequest& launch = recorded_.launch;
        launch = {.global = sides(range.global), .is_recorded = true};
        if (range.local[0] != 0)
            launch.local = sides(range.local);
        if (range.offset != decltype(range.offset){})
            launch.offset = sides(range.offset);
        if (std::max(std::ranges::max(range.global), std::ranges::max(range.offset)) >
            std::numeric_limits<int>::max())
            throw Error(Fault::kernel, "its range is past the limit of {} items a side",
                        std::numeric_limits<int>::max());
        for (std::size_t index = 0; index < launch_.arguments.size(); ++index)
            launch.values.set({kernel_.parameters[index].name(), value_of(index), request_.folder});
        return {std::move(recorded_), picture_bytes_};
    }

private:
    std::string value_of(std::size_t index) {
        using enum RecordedArgument::Kind;
        const RecordedArgument& argument = launch_.arguments[index];
        const KernelParameter& parameter = kernel_.parameters[index];
        switch (argument.kind) {
        case null:
            return "null";
        case same:
            return "same:" + kernel_.parameters[argument.number].name();
        case sampler:
            return sampler_text(argument.sampler);
        case local:
            return std::to_string(divide_up(argument.number, parameter.element.size()));
        case value:
            if (const auto numbers = numbers_of(parameter, argument.bytes))
                return *numbers;
            return "bytes:" +
                   save(index, "", {Scalar::u8, {argument.bytes.size()}, argument.bytes});
        default:
            return memory_of(index);
        }
    }

    /// Nothing unless they give the very same bytes again, as a NaN's do not.
    [[nodiscard]] std::optional<std::string> numbers_of(const KernelParameter& parameter,
                                                        const Bytes& bytes) const {
        const ElementType& element = parameter.element;
        if (parameter.is_opaque || bytes.size() != element.size())
            return std::nullopt;
        const std::vector<Number> numbers = element.decode(bytes);
        std::vector<std::string> texts;
        texts.reserve(numbers.size());
        for (const Number number : numbers)
            texts.push_back(format_number(number, element.type_at(texts.size())));
        try {
            if (numeric_argument(kernel_, parameter, {"", join(texts, ",")}, std::nullopt).bytes ==
                (element.values == element.lanes ? bytes : element.encode(numbers)))
                return join(texts, ",");
        } catch (const Error&) {
            return std::nullopt;
        }
        return std::nullopt;
    }

    std::string memory_of(std::size_t index) {
        const RecordedArgument& argument = launch_.arguments[index];
        const KernelParameter& parameter = kernel_.parameters[index];
        const auto& stated = argument.texture.stated;
        const bool is_raw = !stated && (parameter.is_opaque || !parameter.element.fields.empty() ||
                                        argument.bytes.size() % parameter.element.size() != 0);
        const ElementType element = stated   ? ElementType{stated->sample}
                                    : is_raw ? ElementType()
                                             : parameter.element;
        const auto picture = is_raw ? std::nullopt : picture_in(launch_, kernel_, index, element);
        const auto keep = [&](const char* when, const Bytes& bytes, bool is_shown) {
            NumberArray array = plain_array(element, bytes);
            const std::size_t count = array.bytes.size() / size_of(array.type);
            if (picture && picture->samples() == count)
                array.shape = picture->shape();
            else if (element.values > 1)
                array.shape = {count / element.values, static_cast<std::uint64_t>(element.values)};
            else
                array.shape = {count};
            if (picture && is_shown)
                show(index, when, *picture, array);
            return save(index, when, array);
        };

        const auto after = after_.find(index);
        const bool is_output = is_written(index);
        const bool is_changed = after != after_.end() && after->second != argument.bytes;
        if (is_output)
            recorded_.launch.expected.set(
                {parameter.name(),
                 "file:" + (after == after_.end() ? file_of(index, ".after", "npy")
                                                  : keep(".after", after->second, is_changed)),
                 request_.folder});
        // Memory that is all one value shows nothing.
        const bool is_blank =
            std::ranges::count(argument.bytes, argument.bytes[0]) == std::ssize(argument.bytes);
        const std::string file =
            keep(".before", argument.bytes, !is_blank && !parameter.info.write_only);
        if (!stated)
            return (is_raw ? "bytes:" : "file:") + file;
        return fmt::format(
            "image:{}:{}:{}",
            std::ranges::find(channel_orders, stated->order, &ChannelOrder::code)->name,
            std::ranges::find(channel_types, stated->type, &ChannelType::code)->name, file);
    }

    /// Under its own name, or another.
    [[nodiscard]] bool is_written(std::size_t index) const {
        for (std::size_t i = index; i < launch_.arguments.size(); ++i)
            if (const RecordedArgument& other = launch_.arguments[i];
                !kernel_.parameters[i].info.read_only &&
                (i == index ||
                 (other.kind == RecordedArgument::Kind::same && other.number == index)))
                return true;
        return false;
    }

    [[nodiscard]] std::string file_of(std::size_t index, const char* when,
                                      const char* extension) const {
        std::error_code reported_by_writing;
        fs::create_directory(fs::path(request_.folder) / recorded_.name, reported_by_writing);
        return fmt::format("{}/{}{}.{}", recorded_.name, kernel_.parameters[index].name(), when,
                           extension);
    }

    [[nodiscard]] std::string save(std::size_t index, const char* when,
                                   const NumberArray& array) const {
        std::string file = file_of(index, when, "npy");
        save_array(fs::path(request_.folder) / file, array);
        return file;
    }

    void show(std::size_t index, const char* when, const PictureShape& picture,
              const NumberArray& array) {
        const auto image = draw_picture(picture, array);
        if (!image || picture_bytes_ + image->bytes().size() > request_.room_for_pictures)
            return;
        const fs::path path = fs::path(request_.folder) / file_of(index, when, "png");
        save_image(path, *image);
        picture_bytes_ += fs::file_size(path);
    }

    const WriteCase& request_;
    const BuiltKernel& kernel_;
    RecordedCase recorded_;
    layer::RecordedLaunch launch_;
    std::map<std::size_t, Bytes> after_;
    std::size_t picture_bytes_ = 0;
};

} // namespace

WriteCase::Reply WriteCase::serve(Runtime& runtime, const Call& call) const {
    Executor executor(engine_of(runtime, call, recorded), call);
    const BuiltKernel kernel = build_kernel(executor, source_of(recorded, folder), Types::any);
    return CaseWriter(*this, kernel).write();
}

TryCase::Reply TryCase::serve(Runtime& runtime, const Call& call) const {
    constexpr int further_runs = 3;
    Executor executor(engine_of(runtime, call, recorded), call);
    LaunchRequest exact = recorded.launch;
    exact.tolerance.absolute = 0;
    const BoundLaunch bound(executor, source_of(recorded, folder), exact);
    const auto hush = call.reporter.hush(Chatter::trial);
    auto wrong = mismatches_of(bound, run_checked(executor, bound));
    UserLaunch launch = bound.launch();
    for (int run = 0; run < further_runs; ++run) {
        // A device with few cores may take the groups in one order every time.
        launch.ids.in_halves = run == 0 && bound.kernel().usage.may_split;
        wrong.merge(mismatches_of(bound, run_once(executor, bound.kernel().entry, launch)));
    }
    Reply varying;
    for (const auto& [name, sentence] : wrong)
        varying.push_back(name);
    return varying;
}

} // namespace clfilter
