#include "source/hints.hpp"

#include "base/text.hpp"
#include "source/directive.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clfilter {
namespace {

struct Advice {
    std::string_view words; ///< Separated by spaces.
    std::string_view text;  ///< What follows the word in the hint.
};

constexpr Advice host_advice[] = {
    {"sprintf snprintf itoa",
     "is in the host's C library, which a kernel cannot call; write the digits yourself"},
    {"malloc calloc realloc free",
     "is in the host's C library, which a kernel cannot call; use an array or a buffer argument"},
    {"atoi atof atol strtol strtod sscanf scanf fprintf puts putchar fopen strlen strcpy strncpy "
     "strcat strcmp memcpy memset rand srand exit assert",
     "is in the host's C library, which a kernel cannot call; write your own, or pass the result "
     "in"},
    {"sqrtf powf expf logf sinf cosf fabsf floorf ceilf roundf fminf fmaxf",
     "is in the host's C library; in OpenCL C, leave out the final f"},
};

bool has_word(std::string_view text, std::string_view word) {
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
        const std::size_t end = at + word.size();
        if ((at == 0 || !is_word_char(text[at - 1])) &&
            (end == text.size() || !is_word_char(text[end])))
            return true;
    }
    return false;
}

/// What stands in the first quotes of `message`.
std::string_view quoted_in(std::string_view message) {
    const auto pieces = split(message, '\'');
    return pieces.size() > 2 ? pieces[1] : "";
}

/// A host often builds a kernel with macros of its own, and on a device whose size_t has 32 bits.
std::string advice_on_host(std::string_view message) {
    const std::string_view name = quoted_in(message);
    if (contains(message, "ambiguous") && (name.ends_with("mul24") || name.ends_with("mad24")))
        return fmt::format(
            "{0} takes int or uint, and ids are size_t; cast them to int, or add {1}",
            name.substr(name.size() - 5),
            name.ends_with("mul24") ? "-D 'mul24(a,b)=((int)(a)*(int)(b))'"
                                    : "-D 'mad24(a,b,c)=((int)(a)*(int)(b)+(int)(c))'");
    if (contains(message, "ambiguous") && contains(message, "call to"))
        return "its arguments need one type; cast ids, which are size_t, to int, and end a float's "
               "digits with f";
    if (contains(message, "unknown type name") && !name.empty())
        return fmt::format("if the kernel's host defines this type, add it, as in -D {}=uchar4",
                           printable(name));
    if (contains(message, "undeclared identifier") && name != lower_case(name) &&
        std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; }))
        return fmt::format("if the kernel's host defines this macro, add -D {}=VALUE",
                           printable(name));
    return "";
}

std::string advice_for(std::string_view message, std::string_view code) {
    for (const std::string_view word :
         split("__global__ __device__ __shared__ __syncthreads threadIdx blockIdx blockDim gridDim",
               ' '))
        if (has_word(message, word) || has_word(code, word))
            return fmt::format("{} is CUDA, not OpenCL C; a file of CUDA must end in .cu", word);
    for (const auto& [words, advice] : host_advice)
        for (const std::string_view word : split(words, ' '))
            if (contains(message, quote(word)) || (code.empty() && has_word(message, word)))
                return fmt::format("{} {}", word, advice);
    for (const std::string_view header :
         split("stdio.h stdlib.h string.h math.h stdint.h stdbool.h stddef.h limits.h float.h "
               "assert.h time.h iostream cstdio cmath cl.h cuda_runtime.h",
               ' '))
        if (contains(message, "cannot find") && has_word(message, header))
            return fmt::format("{} is a header for the host; remove the line, as OpenCL C has its "
                               "own types, maths and printf built in",
                               header);
    if (contains(message, "kernel parameter") || contains(message, "kernel argument"))
        for (const std::string_view type : {"size_t", "bool", "ptrdiff_t", "intptr_t", "uintptr_t"})
            if (has_word(message, type) || (type == "bool" && has_word(message, "_Bool")))
                return fmt::format("the size of {} differs between host and device; take {}", type,
                                   type == "bool" ? "an int" : "a uint or a long");
    if (contains(message, "pointer arguments to kernel") ||
        contains(message, "kernel parameter cannot be declared as a pointer"))
        return "put __global, __constant or __local before each pointer argument of a kernel";
    if (contains(message, "outermost scope") || contains(message, "non-kernel function variable"))
        return "local memory is declared at the top level of a kernel; move it there, or drop "
               "'local' if each item needs its own";
    if (contains(message, "address space"))
        return "a pointer keeps its address space (__global, __constant, __local or __private; "
               "string literals are __constant), so declare both sides alike, or copy the data";
    return advice_on_host(message);
}

} // namespace

std::string hint_for(std::string_view message, std::string_view code) {
    const std::string advice = advice_for(message, code);
    return advice.empty() ? "" : "hint: " + advice + "\n";
}

} // namespace clfilter
