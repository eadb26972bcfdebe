#include "runtime/outputs.hpp"

#include "base/controls.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "batch/output_names.hpp"
#include "codec/formats.hpp"

namespace clfilter {
namespace {

std::string with_folder(const std::string& output, bool makes_it) {
    std::error_code failure;
    if (makes_it)
        fs::create_directories(fs::path(output).parent_path(), failure);
    if (failure)
        throw Error(Fault::file, About{printable(output)}, "cannot make its folder: {}",
                    failure.message());
    return output;
}

} // namespace

Outputs::Outputs(const std::string& path, const FileFormat& format, const JobSettings& settings,
                 FileReport& report, int pages)
    : allows_loss_(settings.allow_loss), is_preview_(settings.is_preview), report_(report),
      main_(with_folder(path, settings.make_folders && format.has_file), format, settings.write,
            report, pages) {
    bool has_array = format.is_array;
    for (const Saving& saving : settings.savings) {
        const std::string name = saved_name(path, saving);
        const FileFormat& own = saving.format.empty() ? format : *writable_format(saving.format);
        if (pages != 1 && !own.holds_pages && !(own.holds_frames && format.holds_frames))
            throw Error(Fault::file, About{printable(name)}, "{} holds only one page", own.name)
                .with_hint("save a TIFF, or use {}", Control::split);
        WriteOptions options = settings.write;
        if (&own != &format && options.depth != 32)
            options.depth.reset();
        options.quality = saving.quality ? saving.quality : options.quality;
        saved_.emplace_back(name, own, options, report, pages);
        has_array |= own.is_array;
    }
    if (!settings.write.axes.empty() && !has_array)
        throw Error(Fault::usage, "{} is for an .npy, and the output is {}", Control::out_axes,
                    format.name);
}

void Outputs::follow_links(const Entry& entry, const JobSettings& settings) {
    if (settings.stage.follows_content) // Each file may get another size.
        return;
    const auto find =
        std::bind_front(&LinkedOutputs::find, settings.linked_outputs, std::cref(entry));
    main_.follow_links(find);
    for (std::size_t i = 0; i < saved_.size(); ++i)
        saved_[i].writer.follow_links(
            [find, saving = settings.savings[i]](const std::string& name) {
                const std::optional<std::string> output = find(name);
                return output ? std::optional(saved_name(*output, saving)) : std::nullopt;
            });
}

void Outputs::check_losses(const std::string& name) const {
    if (replacement && !allows_loss_)
        report_.refuse_any_loss(name);
}

void Outputs::commit(std::atomic<std::size_t>* count) {
    AtomicFile& output = main_.file();
    if (replacement)
        output.sync();
    {
        const auto held = output.is_stream() ? decltype(hold_interrupts())() : hold_interrupts();
        if (replacement)
            replacement->prepare(output);
        for (Saved& saved : saved_)
            saved.writer.commit();
        main_.commit();
        if (count)
            ++*count;
    }
    for (Saved& saved : saved_) {
        if (is_preview_)
            saved.report.forget_losses();
        saved.report.warn_of_losses(is_preview_ ? "a saved cell"
                                                : printable(saved.writer.file().path()));
    }
}

} // namespace clfilter
