#pragma once

#include "base/scalar.hpp"
#include "layer/memory.hpp"
#include "layer/programs.hpp"
#include "opencl/signature.hpp"

namespace clfilter::layer {

/// A kernel's parameter, and what it has been given.
struct Slot {
    enum class State { unset, refused, value, local, memory, shared_pointer };

    std::size_t index = 0;
    std::optional<ParameterInfo> declared; ///< A driver need not tell it of a binary.
    State state = State::unset;
    Bytes value;
    std::size_t local_bytes = 0;
    std::shared_ptr<Memory> memory; ///< Null for a null pointer.

    [[nodiscard]] std::string name() const { return declared ? declared->name : ""; }
    /// "argument 1 (float* out)"
    [[nodiscard]] std::string label() const;
    /// "'out'", or else its label.
    [[nodiscard]] std::string short_label() const;
    [[nodiscard]] bool may_be_written() const {
        return memory && !(declared && declared->read_only);
    }
    /// Of a number or a vector, or of what a pointer points to. 0 for any other type.
    [[nodiscard]] std::size_t element_size() const;
    /// Nothing unless it is a whole number above 0.
    [[nodiscard]] std::optional<std::size_t> count() const;
};

struct KernelState {
    std::string name;
    std::shared_ptr<const Build> build;
    std::vector<Slot> slots;

    /// What its source tells. The first call for a build reads that.
    [[nodiscard]] const std::optional<Usage>& usage() const;
};

using Kernels = Registry<cl_kernel, KernelState>;

} // namespace clfilter::layer
