// make_page TEMPLATE OUTPUT VERSION
// Runs during the build. It fills in a file of templates/ from the tables of commands and filters.

#include "base/os/atomic_file.hpp"
#include "base/os/subprocess.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "cli/pages/completions.hpp"
#include "cli/pages/manual.hpp"
#include "cli/pages/python_methods.hpp"
#include "codec/formats.hpp"
#include "frontend/flag_names.hpp"

#include <cstdio>
#include <map>

namespace clfilter {
namespace {

void make_page(const std::string& source, const std::string& target, const std::string& version) {
    name_controls_by(flag_name);
    const Commands commands = all_commands();
    Console console;
    bool help = false;
    Interface interface;
    for (const auto& command : commands)
        interface.push_back({command->synopsis(), all_options(*command, console, help)});
    const std::map<std::string, std::string> parts{{"@VERSION@", version},
                                                   {"@READ@", one_of(format_names(false))},
                                                   {"@WRITTEN@", one_of(format_names(true))},
                                                   {"@COMMANDS@\n", manual_of_commands(interface)},
                                                   {"@FILTERS@\n", manual_of_filters()},
                                                   {"\n\n# @PYTHON@\n", python_methods()},
                                                   {"# @BASH@\n", bash_tables(interface)},
                                                   {"# @ZSH@\n", zsh_tables(interface)},
                                                   {"# @FISH@\n", fish_tables(interface)}};
    std::string text = read_file(source, mebibyte, Fault::file);
    for (const auto& [mark, part] : parts)
        if (const std::size_t at = text.find(mark); at != std::string::npos)
            text.replace(at, mark.size(), part);
    AtomicFile file(target);
    file.write(text);
    file.commit();
}

} // namespace
} // namespace clfilter

int main(int argc, char** argv) {
    try {
        const auto words = clfilter::own_arguments(argc, argv);
        if (words.size() != 3)
            throw std::runtime_error("usage: make_page TEMPLATE OUTPUT VERSION");
        clfilter::make_page(words[0], words[1], words[2]);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
