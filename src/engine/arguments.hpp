#pragma once

#include "graph/plane_layout.hpp"
#include "opencl/queue.hpp"

namespace clfilter {

/// A kernel Error if the built-in program has no such kernel.
const Signature& signature_in(const Program& program, const std::string& kernel);

/// The arguments of a built-in kernel, set by name and checked against its signature. A name, a
/// type or an access that does not agree is a kernel Error, and so is one that is left out.
class Arguments {
public:
    enum class Use { read, write };

    /// `signature` must outlive them.
    explicit Arguments(const Signature& signature);

    void set(const std::string& name, std::int32_t number);
    void set(const std::string& name, float number);
    /// A struct of ints.
    void set(const std::string& name, std::span<const std::int32_t> fields);
    /// `address` is a Buffer, or in a Script an offset.
    void set_array(const std::string& name, const Argument& address, Scalar element, Use use);
    /// NAME_data and NAME_info.
    void set_plane(const std::string& name, const Argument& address, const PlaneInfo& info,
                   Use use);

    [[nodiscard]] const Signature& signature() const { return *signature_; }
    /// In the signature's order.
    [[nodiscard]] std::span<const Argument> values() const;

private:
    /// `type` is empty for a struct. `use` is for a pointer.
    void put(const std::string& name, Argument value, std::string_view type,
             std::optional<Use> use = {});
    [[noreturn]] void fail(const std::string& name, const std::string& cause) const;

    const Signature* signature_;
    std::vector<Argument> values_;
    std::vector<bool> is_set_;
};

} // namespace clfilter
