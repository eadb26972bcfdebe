#pragma once

#include "engine/executor.hpp"
#include "source/outline.hpp"
#include "user_kernel/infer/names.hpp"
#include "user_kernel/run/user_kernel.hpp"

namespace clfilter {

/// A scalar, a vector, or a struct whose fields are all of one size.
struct ElementType {
    Scalar scalar = Scalar::u8;
    int lanes = 1;              ///< The scalars that it has room for.
    int values = 1;             ///< Those that it holds: a vector of 3 has room for 4.
    std::vector<Scalar> fields; ///< The type of each value, if they are not all `scalar`.

    [[nodiscard]] Scalar type_at(std::size_t lane) const {
        return fields.empty() ? scalar : fields[lane % fields.size()];
    }
    [[nodiscard]] std::size_t size() const { return lanes * size_of(scalar); }
    /// `numbers` as whole elements, of which the last is filled up with zeros.
    [[nodiscard]] Bytes encode(const std::vector<Number>& numbers) const;
    [[nodiscard]] std::vector<Number> decode(const Bytes& bytes) const;
};

struct KernelParameter {
    ParameterInfo info; ///< With the user's spelling of names.
    UserArgument::Kind kind = UserArgument::Kind::value;
    ElementType element;
    bool is_opaque = false;        ///< Its type is none of those, so `element` is a byte.
    Role supposed = Role::unknown; ///< A role that is on trial, since its name gives none.

    [[nodiscard]] const std::string& name() const { return info.name; }
    /// Such as "float* mask".
    [[nodiscard]] std::string declaration() const { return info.type + " " + info.name; }
};

/// The kernel Error for a parameter that `is_opaque`.
Error unknown_type(const EntryPoint& entry, const KernelParameter& parameter);

/// Sees through typedefs.
std::vector<KernelParameter> type_parameters(Executor& executor, const EntryPoint& entry,
                                             const Signature& signature, const ProgramText& program,
                                             const Outline& outline);

} // namespace clfilter
