#include "source/cuda/translate.hpp"

#include "base/text.hpp"
#include "source/cuda/barriers.hpp"
#include "source/cuda/differences.hpp"
#include "source/cuda/spaces.hpp"
#include "source/cuda/words.hpp"

#include <algorithm>
#include <utility>

namespace clfilter::cuda {
namespace {

constexpr int deepest_brackets = 256;
constexpr int most_tokens = 100'000;
constexpr std::size_t most_items = 1000;

/// Memory that CUDA's host fills or sizes by other means than an argument, and OpenCL's by one.
struct HiddenArgument {
    std::string name;
    std::string parameter; ///< For a function.
    std::string of_kernel; ///< For the kernel, where an array has one dimension.
    std::string alias;     ///< What then gives it the others.
};

/// Translates what takes a whole declaration to understand.
class Translator {
public:
    Translator(const Program& program, const DeviceCode& device)
        : program_(program), device_(device) {
        for (const Item& item : device.items) {
            if (item.kind == Item::Kind::type)
                translate_type(item);
            else if (item.kind == Item::Kind::variable)
                translate_variable(item.code);
            else
                functions_.emplace_back(item);
        }
        refuse_differences(program, device, functions_);
        for (const Function& function : functions_)
            translate_declarations(function);
        for (const Function& function : functions_)
            translate_calls(function.code, function.body);
        for (const Code& macro : device.macros) {
            translate_calls(macro, 0);
            // Where its arguments point is unknown here, and a row of a picture is the likeliest.
            for (int at = 1; at < macro.size(); ++at)
                if (macro.has_at(at, "* )") && macro.is_name(at - 1))
                    macro.token(at).put.insert(0, " global ");
        }
        for (const Function& function : functions_)
            add_hidden_parameters(function);
        lead_returns_to_barriers(program, functions_);
        assign_address_spaces(program, functions_, outside_);
    }

private:
    void translate_type(const Item& item) const {
        const Code code = item.code.kept();
        const int open = code.next(0, {"{"});
        for (int at = open; at < code.size(); ++at)
            if (code[at] == "(" && code.is_name(at - 1) &&
                !program_.macros().contains(code[at - 1]) && code[at - 1] != "sizeof")
                program_.refuse(code.token(at - 1), "member functions");
        const auto is_builtin = [](const std::string& name) {
            return is_among(name, {"uchar", "ushort", "uint", "ulong"});
        };
        if (std::ranges::any_of(item.names, is_builtin)) {
            code.leave_out(0, code.size());
        } else if (code[0] == "using" && code[2] == "=") {
            code.token(code.size() - 1).put = " " + code.token(1).put + ";";
            code.token(0).put = "typedef";
            code.leave_out(1, 3);
        } else if (code[0] != "typedef" && code.is_name(1) && open < code.size()) {
            if (code[2] == ":" && code[0] != "enum")
                program_.refuse(code.token(2), "inheritance");
            code.leave_out(2, open);
            // In C++ a tag is a type's name.
            code.token(code.size() - 1).put +=
                fmt::format(" typedef {0} {1} {1};", code[0], code.token(1).put);
        }
    }

    void translate_variable(const Code& item) {
        const Code code = item.kept();
        const bool is_shared = item.has("__shared__", 0, item.size());
        const auto declared = read_declaration(code, 0, false);
        if (declared.empty() || (is_shared && code[0] != "extern"))
            program_.refuse(item.token(0), "this variable outside a function");
        if (is_shared)
            return hide(code, declared, "local");
        if (item.has("__device__", 0, item.size()) && !code.has("__constant__", 0, code.size()) &&
            declared[0].value == declared[0].end)
            program_.refuse(item.token(0), "a __device__ variable; pass it as an argument");
        if (declared[0].value == declared[0].end || device_.copied.contains(code[declared[0].name]))
            return hide(code, declared, "constant");
        if (!code.has("__constant__", 0, declared[0].type_end))
            code.token(0).put.insert(0, "constant ");
        for (const Declarator& each : declared)
            outside_[code[each.name]] = {"constant", each.rank};
    }

    /// Makes arguments of a declaration's variables.
    void hide(const Code& code, const std::vector<Declarator>& declared, const std::string& space) {
        std::string type;
        for (int at = declared[0].type; at < declared[0].type_end; ++at)
            if (!is_among(code[at], {"extern", "__shared__", "__constant__"}))
                type += code.token(at).put + " ";
        for (const Declarator& each : declared) {
            if (each.stars > 0 || (space == "local" && std::exchange(has_dynamic_shared_, true)))
                program_.refuse(code.token(each.name),
                                each.stars > 0
                                    ? "a pointer in " + space + " memory"
                                    : "a second extern __shared__ array, which overlaps the first");
            const std::string name = code.token(each.name).put;
            const std::string rows = each.rank > 1 ? code.put(code.close(each.name + 1) + 1,
                                                              code.next(each.name, {"=", ",", ";"}))
                                                   : "";
            HiddenArgument hidden{
                name, each.rank == 0 ? type + name : fmt::format("{} {}* {}", space, type, name)};
            hidden.of_kernel = hidden.parameter;
            if (each.rank > 1) {
                hidden.parameter = fmt::format("{} {}(*{}){}", space, type, name, rows);
                hidden.of_kernel = fmt::format("{} {}* {}{}", space, type, prefix, name);
                hidden.alias = fmt::format(" {} = ({} {}(*){}){}{};", hidden.parameter, space, type,
                                           rows, prefix, name);
            }
            hidden_.push_back(hidden);
            outside_[code[each.name]] = {each.rank == 0 ? "private" : space, each.rank};
        }
        code.leave_out(declared[0].type, declared.back().end + 1);
    }

    /// A reference becomes a pointer, and a constant one a copy.
    static bool translate_reference(const Code& code, const Declarator& each, int scope_end) {
        const int sign = code[each.name] == "&" ? each.name : each.name - 1;
        code.token(sign).put = each.is_copy ? " " : "*";
        for (int at = each.end; at < scope_end && !each.is_copy; ++at)
            if (code.is_name(at) && code[at] == code[each.name] &&
                !is_among(code[at - 1], {".", "->"}))
                code.token(at).put = "(*" + code.token(at).put + ")";
        return !each.is_copy;
    }

    /// In C++, what the braces at `open` leave out of a value of `type` is zero.
    static void fill_braces(const Code& code, int open, const std::string& type) {
        if (code[open] != "{" || code.close(open) == code.size() ||
            code[code.close(open) - 1] == ",")
            return;
        const int wanted = is_vector_type(type) ? type.back() - '0' : 1;
        const auto given = code[open + 1] == "}" ? 0 : std::ssize(code.arguments(open)) - 1;
        if (given == 1 && code.is_name(open + 1))
            return; // It may be a whole vector.
        for (auto lane = wanted; lane > given; --lane)
            code.token(code.close(open)).put.insert(0, lane > 1 ? ", 0" : "0");
    }

    static void take_address(const Code& code, int begin, int end) {
        if (begin >= end || end > code.size())
            return;
        code.token(begin).put.insert(0, "&(");
        code.token(end - 1).put += ")";
    }

    void translate_declarations(const Function& function) {
        const Code& code = function.code;
        if (const int arrow = code.close(function.name + 1) + 1;
            code[arrow] == "->" && code[function.name - 1] == "auto") {
            code.token(function.name - 1).put = code.put(arrow + 1, function.body);
            code.leave_out(arrow, function.body);
        }
        for (const Declarator& each : function.parameters) {
            if (each.is_reference)
                translate_reference(code, each, code.size());
            // No kernel may take a bool by value.
            for (int at = each.type; at < each.type_end && function.is_kernel && each.rank == 0;
                 ++at) {
                if (code[at] != "bool")
                    continue;
                code.token(at).put = "uchar";
                if (std::string& name = code.token(each.name).put; function.has_body()) {
                    code.token(function.body).put +=
                        fmt::format(" bool {0} = {1}{0};", name, prefix);
                    name.insert(0, prefix);
                }
            }
        }
        for (int at = function.body; at < code.size(); ++at) {
            if (!code.has_at(at, "return {"))
                continue;
            const std::string& type = code.token(function.name - 1).put;
            fill_braces(code, at + 1, type);
            code.token(at).put += " (" + type + ")";
        }
        for (const Declarator& each : function.variables) {
            if (code[each.type] == "extern" && code[each.type + 1] == "__shared__") {
                hide(code, {each}, "local");
                continue;
            }
            if (each.is_reference && translate_reference(code, each, code.next(each.end, {})))
                take_address(code, each.value, each.end);
            if (each.rank == 0)
                fill_braces(code, each.value, code[each.type_end - 1]);
            if (each.value < each.end && code[each.value - 1] != "=")
                code.token(each.value).put.insert(0, " = ");
            if (code.has("auto", each.type, each.type_end))
                for (int at = each.start; at < each.name; ++at)
                    code.token(at).put = " ";
            // An address space would hold for every name of the declaration.
            const Declarator* next = &each == &function.variables.back() ? nullptr : &each + 1;
            if (next && next->type == each.type && (each.stars > 0 || next->stars > 0) &&
                code[each.type - 1] != "(")
                code.token(each.end).put = "; " + code.put(each.type, each.type_end) + " ";
        }
    }

    void translate_calls(const Code& code, int begin) const {
        for (int at = begin; at < code.size(); ++at) {
            if (code[at + 1] != "(" || !code.is_name(at) || code.close(at + 1) == code.size())
                continue;
            const std::vector<int> starts = code.arguments(at + 1);
            const auto callee = std::ranges::find_if(functions_, [&](const Function& each) {
                return each.code[each.name] == code[at] &&
                       each.parameters.size() + 1 == starts.size();
            });
            if (callee == functions_.end())
                continue;
            for (std::size_t i = 0; i < callee->parameters.size(); ++i)
                if (callee->parameters[i].is_alias())
                    take_address(code, starts[i], starts[i + 1] - 1);
            append(
                code, at + 1, [](const HiddenArgument& hidden) { return hidden.name; }, *callee);
        }
    }

    /// Adds to the list in the parentheses at `open` a word for each hidden argument of `function`.
    void append(const Code& code, int open, const auto& word, const Function& function) const {
        std::string words;
        for (const HiddenArgument& hidden : hidden_)
            if (std::ranges::none_of(function.parameters, [&](const Declarator& each) {
                    return function.code.token(each.name).put == hidden.name;
                }))
                words += (words.empty() && function.parameters.empty() ? "" : ", ") + word(hidden);
        if (!words.empty() && code.has_at(open, "( void )"))
            code.token(open + 1).put = " ";
        if (code.close(open) < code.size())
            code.token(code.close(open)).put.insert(0, words);
    }

    void add_hidden_parameters(const Function& function) const {
        append(
            function.code, function.name + 1,
            [&](const HiddenArgument& hidden) {
                return function.is_kernel ? hidden.of_kernel : hidden.parameter;
            },
            function);
        for (const HiddenArgument& hidden : hidden_)
            if (function.is_kernel && function.has_body())
                function.code.token(function.body).put += hidden.alias;
    }

    const Program& program_;
    const DeviceCode& device_;
    std::vector<Function> functions_;
    Variables outside_;
    std::vector<HiddenArgument> hidden_;
    bool has_dynamic_shared_ = false;
};

void require_within_limits(const Program& program, const DeviceCode& device) {
    int tokens = 0;
    const auto count = [&](const Code& code) {
        tokens += code.size();
        if (code.size() > 0 && (tokens > most_tokens || code.depth() > deepest_brackets ||
                                device.items.size() > most_items))
            program.refuse(code.token(0),
                           fmt::format("device code past the limits of {} tokens, {} declarations "
                                       "and {} brackets in one another",
                                       most_tokens, most_items, deepest_brackets));
    };
    for (const Item& item : device.items)
        count(item.code);
    std::ranges::for_each(device.macros, count);
}

} // namespace

bool is_cuda_path(std::string_view path) {
    return lower_case(path).ends_with(".cu");
}

Translation translate(const std::vector<SourceFile>& files, const std::string& kernel) {
    const Program program(files);
    const DeviceCode device = find_device_code(program, files[0].path, kernel);
    require_within_limits(program, device);
    std::string library = translate_words(program, device);
    const Translator translator(program, device);
    return {program.translated(), std::move(library)};
}

std::string restore_names(std::string text) {
    for (std::size_t at = 0; (at = text.find(prefix, at)) != std::string::npos;)
        text.erase(at, prefix.size());
    return text;
}

} // namespace clfilter::cuda
