#include "base/os/descriptor.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"

#include <array>

namespace clfilter {

std::string end_of_output(const Descriptor& pipe) {
    std::string output;
    std::array<char, 4 * kibibyte> block{};
    for (std::ptrdiff_t count = 0;
         (count = read_fully(pipe.get(), block.data(), block.size())) > 0;) {
        output.append(block.data(), count);
        output.erase(0, output.size() - std::min(output.size(), block.size()));
    }
    return output;
}

std::string read_file(const std::string& path, std::size_t limit, Fault fault) {
    const auto failure = [&](const std::string& cause) {
        return Error(fault, About{printable(path)}, "cannot read: {}", cause);
    };
    const Descriptor file = open_for_reading(path);
    if (!file)
        throw failure(system_cause());
    constexpr std::size_t step = 64 * kibibyte;
    std::string content;
    for (;;) {
        const std::size_t size = content.size();
        content.resize(size + step);
        const std::ptrdiff_t count = read_fully(file.get(), &content[size], step);
        if (count < 0)
            throw failure(system_cause());
        content.resize(size + static_cast<std::size_t>(count));
        if (content.size() > limit)
            throw failure(fmt::format("it is larger than the limit of {} MiB", limit / mebibyte));
        if (content.size() < size + step)
            return content;
    }
}

} // namespace clfilter
