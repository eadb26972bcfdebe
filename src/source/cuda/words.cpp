#include "source/cuda/words.hpp"

#include "base/text.hpp"
#include "source/cuda/declarations.hpp"
#include "source/cuda/library.hpp"

#include <algorithm>

namespace clfilter::cuda {
namespace {

struct Untranslatable {
    std::string_view names; ///< Separated by blanks. One that ends in * is the start of a name.
    std::string_view what;
};

constexpr Untranslatable untranslatable[] = {
    {"template", "templates"},
    {"__shfl* __ballot* __any __all __any_sync __all_sync __syncwarp __activemask __match_* "
     "__reduce_* warpSize",
     "warp intrinsics"},
    {"__syncthreads_*", "barriers that vote"},
    {"__threadfence __threadfence_system", "fences between blocks"},
    {"tex1D* tex2D* tex3D* texCubemap* surf1D* surf2D* surf3D* cudaTextureObject_t "
     "cudaSurfaceObject_t",
     "textures and surfaces"},
    {"cooperative_groups thread_block this_thread_block", "cooperative groups"},
    {"<<<", "a launch from a kernel"},
    {"asm __asm__", "inline assembly"},
    {"class operator virtual", "classes"},
    {"new delete malloc", "allocation on the device"},
    {"curand*", "cuRAND"},
    {"__half __half2 __nv_bfloat16 __float2half* __half2float", "half precision"},
    {"::", "namespaces and classes"},
};

const std::map<std::string_view, std::string_view> replacements{{"__global__", "kernel"},
                                                                {"__shared__", "local"},
                                                                {"__constant__", "constant"},
                                                                {"__device__", ""},
                                                                {"__host__", ""},
                                                                {"__restrict__", ""},
                                                                {"__restrict", ""},
                                                                {"__forceinline__", ""},
                                                                {"__noinline__", ""},
                                                                {"__inline__", ""},
                                                                {"__inline", ""},
                                                                {"inline", ""},
                                                                {"static", ""},
                                                                {"register", ""},
                                                                {"noexcept", ""},
                                                                {"constexpr", "const"},
                                                                {"auto", "__auto_type"},
                                                                {"and", "&&"},
                                                                {"or", "||"},
                                                                {"not", "!"},
                                                                {"nullptr", "0"},
                                                                {"NULL", "0"},
                                                                {"uint8_t", "uchar"},
                                                                {"int8_t", "char"},
                                                                {"uint16_t", "ushort"},
                                                                {"int16_t", "short"},
                                                                {"uint32_t", "uint"},
                                                                {"int32_t", "int"},
                                                                {"uint64_t", "ulong"},
                                                                {"int64_t", "long"},
                                                                {"u_char", "uchar"},
                                                                {"u_short", "ushort"},
                                                                {"u_int", "uint"},
                                                                {"u_long", "ulong"},
                                                                {"size_t", "ulong"},
                                                                {"CUDART_PI_F", "M_PI_F"},
                                                                {"CUDART_PI", "M_PI"},
                                                                {"CUDART_INF_F", "INFINITY"},
                                                                {"UINT8_MAX", "UCHAR_MAX"},
                                                                {"UINT16_MAX", "USHRT_MAX"},
                                                                {"UINT32_MAX", "UINT_MAX"},
                                                                {"INT16_MAX", "SHRT_MAX"},
                                                                {"INT32_MAX", "INT_MAX"},
                                                                {"INT32_MIN", "INT_MIN"}};

const std::map<std::string_view, std::string_view> indices{{"threadIdx", "get_local_id"},
                                                           {"blockIdx", "get_group_id"},
                                                           {"blockDim", "get_local_size"},
                                                           {"gridDim", "get_num_groups"}};

bool is_reserved(std::string_view name) {
    return is_among(name, {"kernel", "global", "local", "constant", "generic", "half", "pipe",
                           "read_only", "write_only", "read_write", "restrict", "barrier",
                           "vec_step", "sampler_t", "event_t"});
}

class WordTranslator {
public:
    WordTranslator(const Program& program, const DeviceCode& device) : program_(program) {
        std::vector<Code> all = device.macros;
        for (const Item& item : device.items) {
            all.push_back(item.code);
            if (item.kind <= Item::Kind::function)
                functions_.insert(item.names[0]);
            if (item.kind == Item::Kind::type)
                types_.insert(item.names.begin(), item.names.end());
            if (item.kind == Item::Kind::variable && is_among(item.code[0], {"texture", "surface"}))
                program.refuse(item.code.token(0), "textures and surfaces");
        }
        has_shared_ = std::ranges::any_of(
            all, [](const Code& code) { return code.has("__shared__", 0, code.size()); });
        for (const Code& code : all)
            for (int at = 0; at < code.size(); ++at)
                at = translate(code, at);
        for (const Code& directive : program.directives())
            translate_directive(directive);
    }

    [[nodiscard]] std::string definitions() const {
        std::string text(library_start());
        for (const auto& [name, builtin] : used_)
            text += builtin.definition;
        return text;
    }

private:
    void refuse_if_untranslatable(const Code& code, int at) const {
        const std::string& text = code[at];
        for (const auto& [names, what] : untranslatable)
            for (const std::string_view name : split(names, ' '))
                if (name.ends_with('*') ? text.starts_with(name.substr(0, name.size() - 1))
                                        : text == name)
                    program_.refuse(code.token(at),
                                    text == "template" ? std::string(what)
                                                       : fmt::format("{} ({})", what, quote(text)));
        if (text != "volatile" || !has_shared_)
            return;
        if (const int end = code.next(at, {";", "=", ","});
            code.has("__shared__", at - 2, end) || code.has("*", at - 1, end))
            program_.refuse(code.token(at),
                            "volatile shared memory, which counts on a warp running in step");
    }

    /// Only the preprocessor knows whether a macro that is named as a built-in function is in
    /// force. So it gets the name of that function's translation, and replaces that if it is. No
    /// such name counts as defined before, though a driver's headers may define it.
    void translate_directive(const Code& line) {
        for (int at = 2; at < (line[1] == "define" ? std::min(line.size(), 3) : line.size());
             ++at) {
            const auto found = used_.find(line[at]);
            if (found == used_.end())
                continue;
            if (line[1] == "define") {
                line.token(at).put = found->second.name;
                replaced_.insert(line[at]);
            } else if (is_among(line[1], {"ifdef", "ifndef", "undef"}) ||
                       line.has("defined", at - 2, at)) {
                if (replaced_.contains(line[at]) && line[1] != "ifndef")
                    program_.refuse(
                        line.token(at),
                        "a test or an #undef of a macro that is named as a built-in function");
                line.token(at).put = fmt::format("{0}{0}{1}", prefix, line[at]);
            }
        }
    }

    /// Whether a macro of the user's stands for the word at `at`, and no built-in one.
    [[nodiscard]] bool is_own_macro(const Code& code, int at) const {
        const std::string& text = code[at];
        return program_.macros().contains(text) &&
               !(text.starts_with("__") && replacements.contains(text)) &&
               !(code[at + 1] == "(" && builtin_named(text, has_shared_) &&
                 !text.starts_with("make_") && !functions_.contains(text));
    }

    /// Gives the last token that it has dealt with.
    int translate(const Code& code, int at) {
        const std::string& text = code[at];
        std::string& put = code.token(at).put;
        if (put != text || is_own_macro(code, at))
            return at;
        if (code.has_at(at, "std ::") || code.has_at(at, "extern \"C\"") ||
            code.has_at(at, "__launch_bounds__ (")) {
            const int last = code.close(at + 1);
            code.leave_out(at, last + 1);
            return last;
        }
        if (!functions_.contains(text))
            refuse_if_untranslatable(code, at);
        // OpenCL's long long has 128 bits.
        if (const std::size_t twice = lower_case(text).find("ll");
            code.token(at).is_number() && twice != std::string::npos)
            put.erase(twice, 1);
        if (!code.is_name(at))
            return at;
        if (const auto index = indices.find(text); index != indices.end() && code[at + 1] == ".")
            return translate_index(code, at, index->second);
        if (is_among(text, {"static_cast", "reinterpret_cast", "const_cast"}) &&
            code[at + 1] == "<") {
            translate_cast(code, at);
        } else if (functions_.contains(text) || is_reserved(text)) {
            put = std::string(prefix) + text;
        } else if (const auto found = replacements.find(text);
                   found != replacements.end() && !types_.contains(text)) {
            put = found->second;
        } else if (code.has_at(at, "long long")) {
            put.clear();
        } else if (code[at + 1] == "(" && !is_among(code[at - 1], {".", "->"})) {
            translate_call(code, at);
        }
        const bool makes_value =
            code[at + 1] == "("
                ? (is_scalar_type(put) || types_.contains(text)) && code[at + 2] != "*"
                : code[at + 1] == "{" && (is_vector_type(put) || types_.contains(text)) &&
                      is_among(code[at - 1], {"=", "(", ",", "return"});
        if (makes_value && (!code.is_name(at - 1) || code[at - 1] == "return"))
            put = "(" + put + ")";
        // A macro would take the commas in braces for its own.
        if (makes_value && code[at + 1] == "{" && code.close(at + 1) < code.size()) {
            put.insert(0, "(");
            code.token(code.close(at + 1)).put += ")";
        }
        return at;
    }

    void translate_call(const Code& code, int at) {
        const std::string& name = code[at];
        const auto builtin = builtin_named(name, has_shared_);
        if (name.starts_with("make_") && is_vector_type(name.substr(5)) &&
            (!builtin || code.arguments(at + 1).size() != 2 ||
             program_.macros().contains(code[at + 2]))) {
            code.token(at).put = "(" + name.substr(5) + ")";
        } else if (builtin) {
            code.token(at).put = builtin->name;
            used_[name] = *builtin;
        }
    }

    /// `static_cast<T>(x)` becomes `((T)(x))`. Its brackets are parentheses from here on.
    static void translate_cast(const Code& code, int at) {
        const int end = code.next(at, {">", ";"});
        if (code[end + 1] != "(" || code.close(end + 1) == code.size())
            return;
        code.token(at).put = "(";
        code.token(at + 1).put = "(";
        code.token(end).put = ")";
        code.token(code.close(end + 1)).put += ")";
    }

    /// The usual sum becomes the global id, so that a kernel which asks for no more needs no
    /// work-groups.
    static int translate_index(const Code& code, int at, std::string_view function) {
        const std::string& axis = code[at + 2];
        if (!is_among(axis, {"x", "y", "z"}))
            return at;
        const auto as = [&](std::string_view name, int length) {
            code.leave_out(at, at + length);
            code.token(at).put = fmt::format("(uint){}({})", name, axis[0] - 'x');
            return at + length - 1;
        };
        const bool starts_term = is_among(code[at - 1], {"=", "(", ",", "[", "+", "return"}) &&
                                 !code.has_at(at - 2, "+ +");
        for (const char* form : {"blockIdx . {0} * blockDim . {0} + threadIdx . {0}",
                                 "blockDim . {0} * blockIdx . {0} + threadIdx . {0}",
                                 "threadIdx . {0} + blockIdx . {0} * blockDim . {0}",
                                 "threadIdx . {0} + blockDim . {0} * blockIdx . {0}"})
            if (starts_term && code.has_at(at, fmt::format(fmt::runtime(form), axis)) &&
                is_among(code[at + 11], {";", ")", ",", "]", "+", "-", ""}))
                return as("get_global_id", 11);
        return as(function, 3);
    }

    const Program& program_;
    std::set<std::string> functions_;
    std::set<std::string> types_;
    std::set<std::string> replaced_; ///< The built-in functions that a macro has replaced so far.
    bool has_shared_ = false;
    std::map<std::string, Builtin> used_;
};

} // namespace

std::string translate_words(const Program& program, const DeviceCode& device) {
    return WordTranslator(program, device).definitions();
}

} // namespace clfilter::cuda
