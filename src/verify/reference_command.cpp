#include "verify/reference_command.hpp"

#include "base/os/descriptor.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/scratch_folder.hpp"
#include "base/os/subprocess.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"

namespace clfilter {

ReferenceCommand::ReferenceCommand(std::vector<std::string> arguments, std::string folder)
    : arguments_(std::move(arguments)), folder_(std::move(folder)) {
    if (!mentions("{in}") || !mentions("{out}"))
        throw Error(Fault::usage, "the reference command needs {{in}} and {{out}}, as in 'python3 "
                                  "ref.py {{in}} {{out}}'");
}

std::vector<std::string> ReferenceCommand::split_arguments(std::string_view text) {
    auto [words, open_quote] = split_words(text);
    if (open_quote != 0)
        throw Error(Fault::usage, "the reference command has a {} that is not closed", open_quote);
    return std::move(words);
}

bool ReferenceCommand::mentions(std::string_view placeholder) const {
    return contains(join(arguments_, " "), placeholder);
}

Image ReferenceCommand::operator()(const Image& input) const {
    const ScratchName folder(make_temporary_folder());
    const bool is_array = input.format().is_float() || reads_arrays();
    const bool writes_array = is_array || mentions("{out}.npy");
    const std::string in = folder.path() + (is_array ? "/in.npy" : "/in.png");
    const std::string out = folder.path() + (writes_array ? "/out.npy" : "/out.png");
    std::vector<std::string> arguments = arguments_;
    for (std::string& argument : arguments)
        for (const auto& [name, path] : {std::pair<std::string_view, std::string>{"{in}.npy", in},
                                         {"{out}.npy", out},
                                         {"{in}", in},
                                         {"{out}", out}})
            for (std::size_t at = 0; (at = argument.find(name, at)) != std::string::npos;
                 at += path.size())
                argument.replace(at, name.size(), path);
    save_image(in, input);

    const auto result = run_program(arguments, folder_);
    if (!result)
        throw Error(Fault::file, "cannot start the reference {}: {}", quote(arguments[0]),
                    system_cause());
    if (std::error_code absent; !result->ending.succeeded || !fs::exists(out, absent))
        throw Error(Fault::file, "the reference {} {} on an image of {}\n{}",
                    quote(join(arguments_, " ")),
                    result->ending.succeeded ? "wrote nothing to {out}"
                                             : "failed with " + result->ending.words,
                    input.extent().name(), printable_lines(result->output));
    return load_image(out);
}

} // namespace clfilter
