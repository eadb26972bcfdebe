#pragma once

#include "base/error.hpp"
#include "base/packing.hpp"

// Values as bytes, between two processes of this same program. A type may be trivially copyable, a
// string, a vector, an optional, or a struct with `static auto fields(auto& self)`, which ties its
// members.

namespace clfilter {

template <typename T>
concept FlatList = std::is_trivially_copyable_v<typename T::value_type> && requires(T list) {
    list.resize(0);
};

template <typename T>
std::string to_wire(const T& value) {
    std::vector<std::string> items;
    if constexpr (std::is_trivially_copyable_v<T>) {
        return {reinterpret_cast<const char*>(&value), sizeof value};
    } else if constexpr (FlatList<T>) {
        return {reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]};
    } else if constexpr (requires { T::fields(value); }) {
        std::apply([&](const auto&... field) { items = {to_wire(field)...}; }, T::fields(value));
    } else if constexpr (requires { value.has_value(); }) {
        if (value)
            items.push_back(to_wire(*value));
    } else {
        for (const auto& item : value)
            items.push_back(to_wire(item));
    }
    return pack(items);
}

/// A kernel Error if `bytes` has the wrong form, as after a stray write in the sender.
template <typename T>
void from_wire(std::string_view bytes, T& value) {
    const auto require = [](bool holds) {
        if (!holds)
            throw Error(Fault::kernel, "the process that ran the kernel gave a garbled reply");
    };
    if constexpr (std::is_trivially_copyable_v<T>) {
        require(bytes.size() == sizeof value);
        bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (FlatList<T>) {
        require(bytes.size() % sizeof value[0] == 0);
        value.resize(bytes.size() / sizeof value[0]);
        bytes.copy(reinterpret_cast<char*>(value.data()), bytes.size());
    } else {
        const auto items = unpack(bytes);
        require(items.has_value());
        if constexpr (requires { T::fields(value); }) {
            require(items->size() == std::tuple_size_v<decltype(T::fields(value))>);
            auto item = items->begin();
            std::apply([&](auto&... field) { (from_wire(*item++, field), ...); }, T::fields(value));
        } else {
            value = {};
            for (const std::string& item : *items) {
                if constexpr (requires { value.has_value(); })
                    from_wire(item, value.emplace());
                else
                    from_wire(item, value.emplace_back());
            }
        }
    }
}

} // namespace clfilter
