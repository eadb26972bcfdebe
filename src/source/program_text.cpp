#include "source/program_text.hpp"

#include "base/controls.hpp"
#include "base/numbers.hpp"
#include "base/os/descriptor.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "source/cuda/translate.hpp"
#include "source/header.hpp"
#include "source/sanitize.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

namespace clfilter {
namespace {

constexpr std::string_view line_name_prefix = "clfilter-source-";
constexpr int deepest_include = 64;

/// In ASCII and without quotes, so that it can stand in an #error.
std::string first_error(const SourceFile& file) {
    const auto error = std::ranges::find(file.diagnostics, Severity::error, &Diagnostic::severity);
    std::string message = error->message;
    if (const std::size_t quoted = message.find(" '"); quoted != std::string::npos)
        message.erase(quoted, message.rfind('\'') + 1 - quoted);
    return fmt::format("at {}:{}: {}", error->position.line, error->position.column, message);
}

/// What `sanitize` makes of a plain source, and much sooner, which counts in a short run.
SourceFile plain_source(const std::string& path, std::string_view text) {
    SourceFile file{.path = path};
    for (const std::string_view line : split(text, '\n')) {
        const bool continues = line.ends_with('\\');
        std::string code(line.substr(0, line.find("//")));
        code.resize(line.size() - (continues ? 1 : 0), ' ');
        file.lines.push_back({std::string(line), std::string(line), code, {}, continues});
    }
    return file;
}

/// An open conditional, which the compiler may or may not skip.
struct Branch {
    /// Of the headers that have surely been seen if it is not skipped.
    std::set<std::string> guards;
    int nested_ifs = 0;
};

class Assembler {
public:
    Assembler(const SourceOptions& options, const Renaming& renaming,
              const cuda::Translation* translation = nullptr)
        : options_(options), translation_(translation) {
        program_.renaming = renaming;
    }

    ProgramText assemble(const std::string& path) && {
        const int main = load(path);
        files_[main].require_no_errors();
        program_.is_cuda = cuda::is_cuda_path(path);
        if (translation_)
            expand(add_file(plain_source("<CUDA>", translation_->library)));
        if (const std::string lines = define_lines(); !lines.empty())
            expand(add_file(sanitize("<command line>", lines, "", program_.renaming)));
        for (const std::string& define : options_.redefines)
            redefined_.insert(define.substr(0, define.find('=')));
        if (!options_.prelude.empty())
            expand(load(options_.prelude));
        expand(main);
        program_.files.assign(std::move_iterator(files_.begin()), std::move_iterator(files_.end()));
        return std::move(program_);
    }

private:
    [[nodiscard]] std::string define_lines() const {
        std::string text;
        std::vector<std::string> defines = options_.defines;
        defines.insert(defines.end(), options_.redefines.begin(), options_.redefines.end());
        for (const std::string& define : defines) {
            const std::size_t equals = define.find('=');
            // A driver may have a macro for a built-in function.
            if (const std::size_t parenthesis = define.find('('); parenthesis < equals)
                text += fmt::format("#undef {}\n", define.substr(0, parenthesis));
            text += fmt::format("#define {} {}\n", define.substr(0, equals),
                                equals == std::string::npos ? "1" : define.substr(equals + 1));
        }
        return text;
    }

    int add_file(SourceFile file) {
        const auto index = static_cast<int>(files_.size());
        files_.push_back(std::move(file));
        guards_.push_back(find_guard(files_.back().lines, index));
        return index;
    }

    int load(const std::string& path) {
        std::error_code unresolved;
        const fs::path identity = options_.tree ? fs::path(path) : fs::canonical(path, unresolved);
        const auto known = loaded_.find(identity);
        if (known != loaded_.end())
            return known->second;
        if (translation_)
            if (const auto file = std::ranges::find(translation_->files, path, &SourceFile::path);
                file != translation_->files.end())
                return loaded_[identity] = add_file(*file);
        const std::string bytes = options_.content && files_.empty() ? *options_.content
                                  : options_.tree ? std::string(options_.tree->at(path))
                                                  : read_file(path, largest_source, Fault::kernel);
        return loaded_[identity] = add_file(
                   options_.is_plain ? plain_source(path, bytes)
                                     : sanitize(path, bytes, options_.encoding, program_.renaming));
    }

    void put(std::string_view line, int file, int number) {
        program_.text.append(line).append("\n");
        program_.origins.push_back({file, number});
        if (program_.text.size() > largest_source)
            throw Error(Fault::kernel, About{printable(files_[0].path)},
                        "with its includes it is larger than the limit of {} MiB",
                        largest_source / mebibyte);
    }

    /// Keeps `__LINE__` right, and the line numbers of a driver whose log honours `#line`.
    void resume_at(int file, int number) {
        put(fmt::format("#line {} \"{}{}\"", number, line_name_prefix, file), file, number);
    }

    void expand(int file) {
        files_[file].require_no_errors();
        const Guard guard = guards_[file];
        if (guard.is_pragma)
            for (const char* directive : {"#ifndef ", "#define "})
                put(directive + guard.macro, file, 1);
        if (!guard.macro.empty())
            branches_.back().guards.insert(guard.macro);
        open_.push_back(file);
        resume_at(file, 1);

        const std::span<const SourceLine> lines = files_[file].lines;
        const std::size_t outer = branches_.size();
        bool guard_ahead = !guard.macro.empty() && !guard.is_pragma;
        for (int at = 0, count = 0; at < static_cast<int>(lines.size()); at += count) {
            const Directive directive = read_directive(lines.subspan(at));
            count = directive.lines;
            // A guard is no branch: whether or not it skips, its includes have been seen after it.
            if (directive.opens_conditional() && !std::exchange(guard_ahead, false))
                branches_.emplace_back();
            take(directive, lines.subspan(at, count), {file, at + 1}, branches_.size() > outer);
        }
        // Ends a continuation on the last line, which must not take in what follows the include.
        put("", file, static_cast<int>(lines.size()));
        if (guard.is_pragma)
            put("#endif", file, static_cast<int>(lines.size()));
        branches_.resize(outer);
        open_.pop_back();
    }

    /// Puts out one logical line, or what stands for it.
    void take(const Directive& directive, std::span<const SourceLine> lines, ProgramText::Origin at,
              bool in_branch) {
        const std::string& name = directive.name;
        const auto resume = [&] { resume_at(at.file, at.line + directive.lines); };
        if (name == "include")
            include_any(directive.argument, at);
        // The user's own #line is left out, so that messages name lines that can be shown.
        if (name == "include" || name == "line" ||
            (name == "define" && redefined_.contains(directive.first_word())) ||
            (name == "pragma" && directive.argument == "once"))
            return resume();

        // A #line in a branch that is skipped has no effect, so each branch needs its own, and an
        // #elif can only have one before it as an #else and an #if.
        const bool nests = name == "elif" && in_branch && contains(lines[0].code, name);
        if (nests) {
            put("#else", at.file, at.line);
            resume_at(at.file, at.line);
            ++branches_.back().nested_ifs;
        }
        for (int i = 0; i < directive.lines; ++i) {
            std::string text = name == "if" || name == "elif"
                                   ? with_includes_tested(lines[i], at.file)
                                   : lines[i].ascii;
            if (nests && i == 0)
                text.replace(lines[0].code.find(name), name.size(), "if  ");
            put(text, at.file, at.line + i);
        }
        if (in_branch && directive.switches_branch())
            branches_.back().guards.clear();
        if (in_branch && name == "endif") {
            for (int i = 0; i < branches_.back().nested_ifs; ++i)
                put("#endif", at.file, at.line);
            branches_.pop_back();
        }
        if (note_macro(directive, at) || directive.switches_branch() || name == "endif")
            resume();
    }

    /// `line` with each __has_include answered, since the driver knows neither our folders nor -I.
    [[nodiscard]] std::string with_includes_tested(const SourceLine& line, int file) const {
        constexpr std::string_view test = "__has_include";
        std::string text = line.ascii;
        for (std::size_t at = 0; (at = line.code.find(test, at)) != std::string::npos;
             at += test.size()) {
            const std::string_view rest =
                trim(std::string_view(line.code).substr(at + test.size()));
            const std::string_view argument = rest.starts_with('(') ? trim(rest.substr(1)) : "";
            const auto name = header_name(argument);
            const std::size_t close =
                name ? argument.find(')', argument.find_first_of("\">", 1)) : std::string::npos;
            if (close == std::string::npos)
                continue;
            const auto size =
                static_cast<std::size_t>(argument.data() - line.code.data()) + close + 1 - at;
            text.replace(at, size,
                         fmt::format("{:{}}", find_header(*name, file) ? "1" : "0", size));
        }
        return text;
    }

    /// A macro that names a header gets a twin, which tells which of its definitions holds.
    /// Returns whether lines were put out for that.
    bool note_macro(const Directive& directive, ProgramText::Origin at) {
        const std::string name = directive.first_word();
        if (directive.name == "undef")
            for (Branch& branch : branches_)
                branch.guards.erase(name);
        const std::string value(trim(std::string_view(directive.argument).substr(name.size())));
        const bool names_header = directive.name == "define" && header_name(value);
        if (!names_header && !(directive.name == "undef" && header_macros_.contains(name)))
            return false;
        put("#undef CLFILTER_WHICH_" + name, at.file, at.line);
        if (names_header) {
            header_macros_[name].push_back(value);
            put(fmt::format("#define CLFILTER_WHICH_{} {}", name, header_macros_[name].size()),
                at.file, at.line);
        }
        return true;
    }

    void include_any(const std::string& argument, ProgramText::Origin from) {
        if (header_name(argument))
            return include(argument, from);
        const std::vector<std::string> values = header_macros_[argument];
        put("#if 0", from.file, from.line);
        for (std::size_t i = 0; i < values.size(); ++i) {
            put(fmt::format("#elif CLFILTER_WHICH_{} == {}", argument, i + 1), from.file,
                from.line);
            branches_.emplace_back();
            include(values[i], from);
            branches_.pop_back();
        }
        put("#else", from.file, from.line);
        refuse("an include needs a file name in quotes, or a macro that is defined as one", from);
        put("#endif", from.file, from.line);
    }

    void refuse(const std::string& cause, ProgramText::Origin from) {
        resume_at(from.file, from.line);
        put("#error " + cause, from.file, from.line);
    }

    void include(const std::string& argument, ProgramText::Origin from) {
        const std::string name = header_name(argument).value_or("");
        const auto path = find_header(name, from.file);
        // OpenCL C has the operators and functions of CUDA's helper for vectors built in.
        if (program_.is_cuda && (!path || name.ends_with("helper_math.h")))
            return;
        if (!path)
            return refuse(
                fmt::format("cannot find {} beside this file or in a folder given with {}",
                            argument, Control::include_folder),
                from);

        const int file = load(*path);
        if (branches_.size() > 1 && files_[file].has_errors())
            return refuse(argument + " " + first_error(files_[file]), from);
        const std::string& macro = guards_[file].macro;
        const auto times_open = std::count(open_.begin(), open_.end(), file);
        const auto has_guard = [&](const Branch& branch) { return branch.guards.contains(macro); };
        if (!macro.empty() &&
            (times_open > 0 || std::any_of(branches_.begin(), branches_.end(), has_guard)))
            return;
        // One more round lets a guard of a form that is not recognized here do its work.
        if (times_open > 1)
            return refuse(argument + " includes itself in a cycle; give it an include guard", from);
        if (static_cast<int>(open_.size()) > deepest_include)
            return refuse(
                fmt::format("includes are nested past the limit of {} levels", deepest_include),
                from);
        expand(file);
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
    const cuda::Translation* translation_;
    ProgramText program_;
    std::deque<SourceFile> files_; ///< A deque, as files are added while others are being read.
    std::vector<Guard> guards_;
    std::map<fs::path, int> loaded_;
    std::vector<int> open_;
    std::vector<Branch> branches_{1}; ///< The first stands for what is outside all conditionals.
    std::map<std::string, std::vector<std::string>> header_macros_;
    std::set<std::string> redefined_;
};

} // namespace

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
        if (!file.has_errors()) // Such a file is only there if the compiler may skip it.
            rendered += file.render_diagnostics();
    return rendered;
}

std::string ProgramText::restore(std::string_view ascii) const {
    const std::string text = is_cuda ? cuda::restore_names(std::string(ascii)) : std::string(ascii);
    return has_renamed(files) ? renaming.restore(text) : text;
}

ProgramText load_program_text(const std::string& path, const SourceOptions& options,
                              const std::string& kernel) {
    ProgramText program = Assembler(options, Renaming()).assemble(path);
    if (const int rank = unused_rank(program.files); rank > 0)
        program = Assembler(options, Renaming(rank)).assemble(path);
    if (!program.is_cuda)
        return program;
    const cuda::Translation translation = cuda::translate(program.files, kernel);
    return Assembler(options, program.renaming, &translation).assemble(path);
}

} // namespace clfilter
