#include "source/program_text.hpp"

#include "base/descriptor.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "source/directive.hpp"
#include "source/sanitize.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <set>

namespace clfilter {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view line_name_prefix = "clfilter-source-";

/// What keeps a header from being compiled twice.
struct Guard {
    std::string macro; ///< Empty if nothing does.
    bool is_pragma = false;
};

Guard find_guard(std::span<const SourceLine> lines, int file) {
    std::vector<Directive> outermost; // The logical lines outside any conditional.
    std::string first_inside;
    int depth = 0;
    for (Directive line; !lines.empty(); lines = lines.subspan(line.lines)) {
        line = read_directive(lines);
        if (depth == 0 && line.name == "pragma" && line.argument == "once")
            return {fmt::format("CLFILTER_ONCE_{}", file), true};
        if (line.blank)
            continue;
        if (depth == 1 && first_inside.empty())
            first_inside = line.name + " " + line.first_word();
        if (depth == 0 || (depth == 1 && line.switches_branch()))
            outermost.push_back(line);
        depth += line.opens_conditional() ? 1 : line.name == "endif" ? -1 : 0;
    }
    const bool guarded = outermost.size() == 1 && outermost[0].name == "ifndef" &&
                         first_inside == "define " + outermost[0].argument;
    return {guarded ? outermost[0].argument : ""};
}

/// The file name in `"name"` or `<name>`, with the sanitizer's escapes undone.
std::optional<std::string> header_name(std::string_view argument) {
    const std::size_t end = argument.find(argument.starts_with('<') ? '>' : '"', 1);
    if (end == std::string_view::npos || (argument[0] != '<' && argument[0] != '"'))
        return std::nullopt;
    std::string name;
    for (std::size_t at = 1; at < end; ++at) {
        const std::string digits(argument.substr(at + 1, 3));
        if (argument[at] != '\\') {
            name += argument[at];
        } else if (digits.size() == 3 && digits >= "200" && digits < "400" &&
                   digits.find_first_not_of("01234567") == std::string::npos) {
            name += static_cast<char>(std::stoi(digits, nullptr, 8));
            at += digits.size();
        } else {
            name += '/'; // Written on Windows.
        }
    }
    return name;
}

class Assembler {
public:
    Assembler(const SourceOptions& options, const Renaming& renaming) : options_(options) {
        program_.renaming = renaming;
    }

    ProgramText assemble(const std::string& path) && {
        const int main = load(path);
        if (!options_.defines.empty())
            expand(add_file("<command line>", define_lines(), ""), false);
        if (!options_.prelude.empty())
            expand(load(options_.prelude), false);
        expand(main, false);
        program_.files.assign(std::move_iterator(files_.begin()), std::move_iterator(files_.end()));
        return std::move(program_);
    }

private:
    [[nodiscard]] std::string define_lines() const {
        std::string text;
        for (const std::string& define : options_.defines) {
            const std::size_t equals = define.find('=');
            text += fmt::format("#define {} {}\n", define.substr(0, equals),
                                equals == std::string::npos ? "1" : define.substr(equals + 1));
        }
        return text;
    }

    int add_file(const std::string& path, std::string_view bytes, const std::string& encoding) {
        const auto index = static_cast<int>(files_.size());
        files_.push_back(sanitize(path, bytes, encoding, program_.renaming));
        guards_.push_back(find_guard(files_.back().lines, index));
        files_.back().require_no_errors();
        return index;
    }

    int load(const std::string& path) {
        std::error_code unresolved;
        const fs::path identity = options_.tree ? fs::path(path) : fs::canonical(path, unresolved);
        const auto known = loaded_.find(identity);
        if (known != loaded_.end())
            return known->second;
        const std::string bytes = options_.tree ? std::string(options_.tree->at(path))
                                                : read_file(path, largest_source, Fault::kernel);
        return loaded_[identity] = add_file(path, bytes, options_.encoding);
    }

    void put(std::string_view line, int file, int number) {
        program_.text.append(line).append("\n");
        program_.origins.push_back({file, number});
        if (program_.text.size() > largest_source)
            throw Error(Fault::kernel,
                        "{}: with its includes it is larger than the limit of {} MiB",
                        printable(files_[0].path), largest_source / mebibyte);
    }

    /// Keeps `__LINE__` right, and the line numbers of a driver whose log honours `#line`.
    void resume_at(int file, int number) {
        put(fmt::format("#line {} \"{}\"", number, ProgramText::line_name(file)), file, number);
    }

    /// `conditional`: the compiler may skip this whole inclusion.
    void expand(int file, bool conditional) {
        const Guard guard = guards_[file];
        if (guard.is_pragma)
            for (const char* directive : {"#ifndef ", "#define "})
                put(directive + guard.macro, file, 1);
        if (!conditional && !guard.macro.empty())
            surely_defined_.insert(guard.macro);
        open_.push_back(file);
        resume_at(file, 1);

        const std::span<const SourceLine> lines = files_[file].lines;
        int depth = guard.macro.empty() || guard.is_pragma ? 0 : -1;
        for (int at = 0, count = 0; at < static_cast<int>(lines.size()); at += count) {
            const Directive directive = read_directive(lines.subspan(at));
            count = directive.lines;
            depth += directive.opens_conditional() ? 1 : directive.name == "endif" ? -1 : 0;
            note_macro(directive);
            // The user's own #line is left out, so that messages name lines that can be shown.
            const bool replaced = directive.name == "include" || directive.name == "line" ||
                                  (directive.name == "pragma" && directive.argument == "once");
            if (directive.name == "include")
                include(directive, {file, at + 1}, conditional || depth > 0);
            for (int line = at; line < at + count && !replaced; ++line)
                put(lines[line].ascii, file, line + 1);
            // A #line in a branch that is skipped has no effect, so each branch needs its own.
            if (replaced || directive.switches_branch() || directive.name == "endif")
                resume_at(file, at + count + 1);
        }
        // Ends a continuation on the last line, which must not take in what follows the include.
        put("", file, static_cast<int>(lines.size()));
        if (guard.is_pragma)
            put("#endif", file, static_cast<int>(lines.size()));
        open_.pop_back();
    }

    void note_macro(const Directive& directive) {
        const std::string name = directive.first_word();
        if (directive.name == "undef")
            surely_defined_.erase(name);
        if (directive.name == "define")
            definitions_[name].emplace(
                trim(std::string_view(directive.argument).substr(name.size())));
    }

    void include(const Directive& directive, ProgramText::Origin from, bool conditional) {
        const auto refuse = [&](const std::string& cause) {
            resume_at(from.file, from.line);
            put("#error " + cause, from.file, from.line);
        };
        const std::set<std::string>& values = definitions_[directive.argument];
        const std::string& argument = values.size() == 1 ? *values.begin() : directive.argument;
        const auto name = header_name(argument);
        if (!name)
            return refuse("an include needs a file name in quotes, or a macro with one definition "
                          "that is one");
        const auto path = find_header(*name, from.file);
        if (!path)
            return refuse(fmt::format(
                "cannot find {} beside this file or in a folder given with -I", argument));

        const int file = load(*path);
        const std::string& macro = guards_[file].macro;
        const auto times_open = std::count(open_.begin(), open_.end(), file);
        if (!macro.empty() && (times_open > 0 || surely_defined_.contains(macro)))
            return;
        // One more round lets a guard of a form that is not recognized here do its work.
        if (times_open > 1)
            return refuse(
                fmt::format("{} includes itself in a cycle; give it an include guard", argument));
        if (static_cast<int>(open_.size()) > deepest_include)
            return refuse(
                fmt::format("includes are nested past the limit of {} levels", deepest_include));
        expand(file, conditional);
    }

    [[nodiscard]] std::optional<std::string> find_header(const std::string& name, int from) const {
        std::vector<fs::path> folders{fs::path(files_[from].path).parent_path()};
        folders.insert(folders.end(), options_.include_folders.begin(),
                       options_.include_folders.end());
        std::error_code absent;
        for (const fs::path& folder : folders) {
            options_.notice(folder / name);
            if (options_.tree ? options_.tree->contains(folder / name)
                              : fs::is_regular_file(folder / name, absent))
                return folder / name;
        }
        return std::nullopt;
    }

    const SourceOptions& options_;
    ProgramText program_;
    std::deque<SourceFile> files_; ///< A deque, as files are added while others are being read.
    std::vector<Guard> guards_;
    std::map<fs::path, int> loaded_;
    std::vector<int> open_;
    std::set<std::string> surely_defined_;
    std::map<std::string, std::set<std::string>> definitions_;
};

bool has_renamed(const ProgramText& program) {
    return std::any_of(program.files.begin(), program.files.end(),
                       [](const SourceFile& file) { return file.has_renamed; });
}

} // namespace

std::string ProgramText::line_name(int index) {
    return fmt::format("{}{}", line_name_prefix, index);
}

std::optional<int> ProgramText::file_named(std::string_view name) const {
    const std::size_t at = name.rfind(line_name_prefix);
    if (at == std::string_view::npos)
        return std::nullopt;
    const auto index = parse_integer(name.substr(at + line_name_prefix.size())).value_or(-1);
    if (index < 0 || index >= std::ssize(files))
        return std::nullopt;
    return static_cast<int>(index);
}

std::string ProgramText::warnings() const {
    std::string rendered;
    for (const SourceFile& file : files)
        rendered += file.render_diagnostics();
    return rendered;
}

std::string ProgramText::restore(std::string_view ascii) const {
    return has_renamed(*this) ? renaming.restore(ascii) : std::string(ascii);
}

ProgramText load_program_text(const std::string& path, const SourceOptions& options) {
    for (int rank = 0;; ++rank) {
        ProgramText program = Assembler(options, Renaming(rank)).assemble(path);
        const auto clashes = [&](const SourceFile& file) {
            return file.clashes_with(program.renaming);
        };
        if (!has_renamed(program) ||
            std::none_of(program.files.begin(), program.files.end(), clashes))
            return program;
    }
}

} // namespace clfilter
