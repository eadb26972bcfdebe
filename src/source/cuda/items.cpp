#include "source/cuda/items.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <optional>

namespace clfilter::cuda {
namespace {

/// The parenthesis that opens the parameters, if the item that begins at `at` is a function.
std::optional<int> parameters_of(const Code& code, int at) {
    for (bool in_template = false; at < code.size() && !is_among(code[at], {";", "{", "}"});
         at = code.close(at) + 1) {
        in_template = (in_template || code[at] == "template") && code[at] != ">";
        if (code[at] == "=" && !in_template && !code.has("operator", at - 2, at))
            break;
        if (code[at] == "(" && !is_among(code[at - 1], {"__launch_bounds__", "__attribute__",
                                                        "__align__", "alignas", "__declspec"}))
            return at;
    }
    return std::nullopt;
}

std::vector<std::string> declared_names(const Code& code) {
    std::vector<std::string> names;
    for (int at = 0; at < code.size();
         at = code[at] == "=" ? code.next(at, {",", ";"}) + 1 : code.close(at) + 1) {
        if (code[at] == "<")
            at = code.next(at, {">"});
        if (code.is_name(at) && code[at - 1] != ":" &&
            is_among(code[at + 1], {";", ",", "=", "[", "{", ":"}) &&
            !is_among(code[at], {"struct", "enum", "union"}))
            names.push_back(code[at]);
        if (code[at] == "{" && code.has("enum", at - 6, at))
            for (int member = at + 1; member < code.close(at);
                 member = code.next(member, {","}) + 1)
                names.push_back(code[member]);
    }
    return names;
}

class Finder {
public:
    explicit Finder(const Program& program) : program_(program) {
        for (const Code& file : program.files())
            read_file(file);
    }

    DeviceCode take(const std::string& path, const std::string& kernel) && {
        std::multimap<std::string, const Item*> by_name;
        for (const Item& item : items_)
            for (const std::string& name : item.names)
                by_name.emplace(name, &item);
        std::vector<std::string> wanted{chosen(path, kernel)};
        std::set<std::string> seen{wanted[0]};
        std::set<const Item*> needed;
        const auto follow = [&](const Code& code) {
            for (int at = 0; at < code.size(); ++at)
                if (code.is_name(at) && seen.insert(code[at]).second)
                    wanted.push_back(code[at]);
        };
        for (std::size_t next = 0; next < wanted.size(); ++next) {
            for (auto [item, end] = by_name.equal_range(wanted[next]); item != end; ++item)
                if ((next == 0 || item->second->kind != Item::Kind::kernel) &&
                    needed.insert(item->second).second)
                    follow(item->second->code);
            for (auto [macro, end] = program_.macros().equal_range(wanted[next]); macro != end;
                 ++macro)
                follow(found_.macros.emplace_back(macro->second));
        }
        for (const Item& item : items_) {
            if (needed.contains(&item))
                found_.items.push_back(item);
            else
                leave_out(item, seen);
        }
        return std::move(found_);
    }

private:
    [[nodiscard]] std::string chosen(const std::string& path, const std::string& kernel) const {
        std::set<std::string> kernels;
        for (const Item& item : items_)
            if (item.kind == Item::Kind::kernel)
                kernels.insert(item.names[0]);
        if (kernels.contains(kernel) || (kernel.empty() && kernels.size() == 1))
            return kernel.empty() ? *kernels.begin() : kernel;
        if (kernels.empty())
            throw Error(Fault::kernel, "{} has no kernel; one begins with '__global__ void'",
                        printable(path));
        std::vector<std::string> choices;
        choices.reserve(kernels.size());
        for (const std::string& name : kernels)
            choices.push_back("@kernel=" + name);
        throw Error(Fault::kernel, "{} has {}", printable(path),
                    kernel.empty() ? counted(kernels.size(), "kernel")
                                   : "no kernel " + quote(kernel))
            .with_hint("add {}", one_of(choices));
    }

    /// OpenCL's own operators on vectors would take the place of the user's, and might differ.
    void leave_out(const Item& item, const std::set<std::string>& used) const {
        const Code& code = item.code;
        if (item.kind == Item::Kind::function && item.names[0] == "operator") {
            const int open = parameters_of(code, 0).value_or(0);
            for (int at = open; at < code.close(open); ++at)
                if (code.is_name(at) && code[at].back() >= '2' && code[at].back() <= '4' &&
                    used.contains(code[at]) && code.is_name(at + (code[at + 1] == "&" ? 2 : 1)))
                    program_.refuse(code.token(open - 1), "an overloaded operator");
        }
        code.leave_out(0, code.size());
    }

    /// Whether `word` stands in the first `end` tokens, or in a macro there.
    [[nodiscard]] bool is_marked(const Code& code, int end, std::string_view word) const {
        for (int at = 0; at < end; ++at)
            for (auto [macro, last] = program_.macros().equal_range(code[at]); macro != last;
                 ++macro)
                if (macro->second.has(word, 0, std::min(macro->second.size(), 8)))
                    return true;
        return code.has(word, 0, end);
    }

    void read_file(const Code& file) {
        for (int at = 0; at < file.size(); ++at)
            if (file[at].starts_with("cudaMemcpyToSymbol"))
                found_.copied.insert(file[at + 2]);
        for (int at = 0, end = 0; at < file.size(); at = end) {
            const bool opens_scope = file[at] == "namespace" || file.has_at(at, "extern \"C\" {");
            if (opens_scope || is_among(file[at], {"}", ";"})) {
                end = opens_scope ? file.next(at, {"{", ";"}) + 1 : at + 1;
                file.leave_out(at, end);
                continue;
            }
            const auto parameters = parameters_of(file, at);
            end =
                file.close(parameters ? file.next(*parameters, {"{", ";"}) : file.next(at, {";"})) +
                1;
            const Code code = file.part(at, end);
            if (auto item = parameters ? as_function(code, *parameters - at) : as_data(code))
                items_.push_back(std::move(*item));
            else
                code.leave_out(0, code.size());
        }
    }

    [[nodiscard]] std::optional<Item> as_function(const Code& code, int open) const {
        const bool is_kernel = is_marked(code, open, "__global__");
        if (!is_kernel && !is_marked(code, open, "__device__") && !code.has("constexpr", 0, open))
            return std::nullopt;
        return Item{is_kernel ? Item::Kind::kernel : Item::Kind::function,
                    code,
                    {code.has("operator", 0, open) ? "operator" : code[open - 1]}};
    }

    [[nodiscard]] std::optional<Item> as_data(const Code& code) const {
        const int end = code.next(0, {"=", "{"});
        const auto has = [&](std::string_view word) { return is_marked(code, end, word); };
        if (code.has_at(0, "using namespace") || code.has_at(0, "using std"))
            return std::nullopt;
        if (has("__constant__") || has("__device__") || has("__shared__") || has("texture") ||
            has("surface"))
            return Item{Item::Kind::variable, code, declared_names(code)};
        if (is_among(code[0], {"typedef", "using", "struct", "union", "enum", "class", "template"}))
            return Item{Item::Kind::type, code, declared_names(code)};
        // Device code may use the host's constant numbers.
        if ((has("const") || has("constexpr")) && code[end] == "=" && !code.has("*", 0, end) &&
            !code[end + 1].starts_with('"'))
            return Item{Item::Kind::variable, code, declared_names(code)};
        return std::nullopt;
    }

    const Program& program_;
    std::vector<Item> items_;
    DeviceCode found_;
};

} // namespace

DeviceCode find_device_code(const Program& program, const std::string& path,
                            const std::string& kernel) {
    return Finder(program).take(path, kernel);
}

} // namespace clfilter::cuda
