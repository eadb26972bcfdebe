#include "user_kernel/run/kernel_source.hpp"

#include "base/os/descriptor.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "filters/chain.hpp"
#include "source/sanitize.hpp"
#include "user_kernel/infer/binding_options.hpp"

namespace clfilter {
namespace {

constexpr std::string_view marker = "clfilter:";

/// What follows the marker, if that begins a `//` comment on this line.
std::optional<std::string> marked_text(const SourceLine& line) {
    const std::size_t at = line.ascii.find(marker);
    if (at >= line.code.size() || line.code[at] != ' ' ||
        !trim(std::string_view(line.ascii).substr(0, at)).ends_with("//"))
        return std::nullopt;
    const std::string text = line.original.substr(line.original.find(marker) + marker.size());
    return text.substr(0, text.find(" //"));
}

void read_comments(KernelSource& source, const std::string& encoding) {
    const SourceFile file =
        sanitize(source.path, read_file(source.path, largest_source, Fault::kernel), encoding);
    const std::string folder = fs::path(source.path).parent_path();
    std::map<std::string, Words> sections{{"", {}}};
    std::string section;
    for (std::size_t at = 0; at < file.lines.size(); ++at) {
        try {
            const Words words =
                Words::parse(marked_text(file.lines[at]).value_or(""), true, folder);
            BindingOptions::parse(words);
            section = words.value("@kernel").value_or(section);
            if (words.size() > 0)
                sections[section] = sections[section].with(words);
        } catch (const Error& error) {
            throw Error(Fault::kernel, "{}:{}: {}", printable(source.path), at + 1, error.what());
        }
    }
    source.kernel = source.given.value("@kernel");
    if (!source.kernel && sections.size() == 2)
        source.kernel = sections.rbegin()->first;
    source.defaults = sections[""].with(sections[source.kernel.value_or("")]);
}

} // namespace

KernelSource load_kernel_source(const std::string& text, SourceOptions options,
                                const std::string& folder) {
    const auto path = kernel_path(text);
    if (!path)
        throw Error(Fault::usage, About{printable(text)}, "a kernel's name must end in .cl or .cu");
    KernelSource source;
    source.path = fs::path(folder) / *path;
    try {
        source.given = Words::parse(text.substr(path->size()), false, folder);
        BindingOptions::parse(source.given);
    } catch (const Error& error) {
        throw Error(error.fault(), About{printable(source.path)}, "{}", error.what());
    }
    options.notice(source.path);
    options.encoding = source.given.value("@encoding").value_or(options.encoding);
    read_comments(source, options.encoding);
    if (const auto stated = source.defaults.value("@encoding"); stated && options.encoding.empty())
        read_comments(source, options.encoding = *stated);

    const Words words = source.defaults.with(source.given);
    for (const Word& word : words) {
        if (word.name == "@prelude")
            options.prelude = word.path();
        if (word.name == "@prelude" ||
            (!word.is_option() && !is_number_list(word.value) && !link_of(word)))
            options.notice(word.path());
    }
    source.program = load_program_text(source.path, options, source.kernel.value_or(""));
    source.build_options = join(options.build_options, " ");
    return source;
}

} // namespace clfilter
