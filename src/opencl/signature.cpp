#include "opencl/signature.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace clfilter {

// In a cache entry a signature is its name, then a line "FLAGS<tab>TYPE<tab>NAME" a parameter.
// The flags are a digit each: the address space, read-only, write-only.

namespace {

bool are_flags(std::string_view text) {
    return text.size() == 3 && text[0] >= '0' &&
           text[0] <= '0' + static_cast<int>(AddressSpace::local);
}

} // namespace

std::string pack_signature(const Signature& signature) {
    std::string text = signature.name;
    for (const ParameterInfo& parameter : signature.parameters)
        text +=
            fmt::format("\n{}{:d}{:d}\t{}\t{}", static_cast<int>(parameter.space),
                        parameter.read_only, parameter.write_only, parameter.type, parameter.name);
    return text;
}

Signature unpack_signature(std::string_view text) {
    const auto lines = split(text, '\n');
    Signature signature{std::string(lines[0])};
    for (std::size_t i = 1; i < lines.size(); ++i)
        if (const auto fields = split(lines[i], '\t'); fields.size() == 3 && are_flags(fields[0]))
            signature.parameters.push_back({std::string(fields[2]), std::string(fields[1]),
                                            static_cast<AddressSpace>(fields[0][0] - '0'),
                                            fields[0][1] == '1', fields[0][2] == '1'});
    return signature;
}

} // namespace clfilter
