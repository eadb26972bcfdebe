#pragma once

#include "base/error.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

namespace clfilter {

// Values as bytes, between two processes of this same program. A plain struct goes member by
// member, so none can be forgotten. A class with private members ties them in
// `static auto fields(auto& self)`, and may have an `arrived()` that works out the rest. A pointer
// or a function cannot cross, and must be null.

namespace wire {

struct AnyMember {
    template <typename T>
    operator T() const;
};

constexpr std::size_t most_members = 21;

template <typename T, std::size_t... index>
constexpr std::size_t count_members(std::index_sequence<index...> /*tried*/) {
    if constexpr (requires { T{(static_cast<void>(index), AnyMember())...}; })
        return sizeof...(index);
    else
        return count_members<T>(std::make_index_sequence<sizeof...(index) - 1>());
}

template <typename T>
auto members_of(T& value) {
    constexpr std::size_t count = count_members<T>(std::make_index_sequence<most_members>());
#define TIE(size, ...)                                                                             \
    if constexpr (count == (size)) {                                                               \
        auto& [__VA_ARGS__] = value;                                                               \
        return std::tie(__VA_ARGS__);                                                              \
    }
    // clang-format off
    TIE(1, a) TIE(2, a, b) TIE(3, a, b, c) TIE(4, a, b, c, d) TIE(5, a, b, c, d, e)
    TIE(6, a, b, c, d, e, f) TIE(7, a, b, c, d, e, f, g) TIE(8, a, b, c, d, e, f, g, h)
    TIE(9, a, b, c, d, e, f, g, h, i) TIE(10, a, b, c, d, e, f, g, h, i, j)
    TIE(11, a, b, c, d, e, f, g, h, i, j, k) TIE(12, a, b, c, d, e, f, g, h, i, j, k, l)
    TIE(13, a, b, c, d, e, f, g, h, i, j, k, l, m) TIE(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    TIE(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    TIE(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    TIE(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    TIE(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
    TIE(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
    TIE(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
    TIE(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
    if constexpr (std::is_empty_v<T>) return std::tie();
    // clang-format on
#undef TIE
}

/// Walks a value in one order for both directions. It changes the value only if it reads.
class Walk {
public:
    explicit Walk(std::string& written) : written_(&written) {}
    explicit Walk(std::string_view unread) : unread_(unread) {}

    void expect_end() const { require(unread_.empty()); }

    template <typename T>
    void operator()(T& value) {
        if constexpr (std::is_same_v<T, bool>) {
            const bool set = number(value ? 1 : 0, 1) == 1;
            if (!written_)
                value = set;
        } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            bytes(&value, sizeof value);
        } else if constexpr (requires { T::fields(value); }) {
            each(T::fields(value));
            if constexpr (requires { value.arrived(); })
                if (!written_)
                    value.arrived();
        } else if constexpr (requires { value.has_value(); }) {
            if (const bool is_set = number(value ? 1 : 0, 1) == 1; !written_)
                value = is_set ? T(std::in_place) : T();
            if (value)
                (*this)(*value);
        } else if constexpr (requires { std::variant_size<T>::value; }) {
            choice(value, number(value.index(), std::variant_size_v<T> - 1));
        } else if constexpr (requires { std::tuple_size<T>::value; }) {
            each(value);
        } else if constexpr (requires { typename T::key_type; }) {
            sorted(value);
        } else if constexpr (requires { value.resize(0); }) {
            list(value);
        } else if constexpr (std::is_aggregate_v<T>) {
            each(members_of(value));
        } else if (value != nullptr) {
            throw std::logic_error("a pointer or a function cannot be sent to another process");
        }
    }

private:
    static void require(bool holds) {
        if (!holds)
            throw Error(Fault::kernel, "the process that ran the kernel gave a garbled reply");
    }

    void bytes(void* data, std::size_t size) {
        if (written_) {
            written_->append(static_cast<const char*>(data), size);
            return;
        }
        require(size <= unread_.size());
        unread_.remove_prefix(unread_.copy(static_cast<char*>(data), size));
    }

    std::size_t number(std::size_t value, std::size_t most) {
        bytes(&value, sizeof value);
        require(written_ || value <= most);
        return value;
    }

    void each(auto&& tuple) {
        std::apply([&](auto&... member) { ((*this)(member), ...); }, tuple);
    }

    template <std::size_t index = 0, typename T>
    void choice(T& value, std::size_t chosen) {
        if (chosen == index)
            (*this)(written_ ? std::get<index>(value) : value.template emplace<index>());
        else if constexpr (index + 1 < std::variant_size_v<T>)
            choice<index + 1>(value, chosen);
    }

    template <typename T>
    void list(T& items) {
        if (const std::size_t size = number(items.size(), unread_.size()); !written_)
            items.resize(size);
        if constexpr (std::is_arithmetic_v<typename T::value_type>)
            bytes(items.data(), items.size() * sizeof items[0]);
        else
            std::ranges::for_each(items, std::ref(*this));
    }

    template <typename T>
    void sorted(T& items) {
        auto copies = [&] {
            if constexpr (requires { typename T::mapped_type; })
                return std::vector<std::pair<typename T::key_type, typename T::mapped_type>>(
                    items.begin(), items.end());
            else
                return std::vector(items.begin(), items.end());
        }();
        list(copies);
        if (!written_)
            items = T(copies.begin(), copies.end());
    }

    std::string* written_ = nullptr;
    std::string_view unread_;
};

} // namespace wire

template <typename T>
std::string to_wire(const T& value) {
    std::string bytes;
    wire::Walk walk(bytes);
    walk(const_cast<T&>(value));
    return bytes;
}

/// A kernel Error if `bytes` has the wrong form, as after a stray write in the sender.
template <typename T>
T from_wire(std::string_view bytes) {
    T value{};
    wire::Walk walk(bytes);
    walk(value);
    walk.expect_end();
    return value;
}

} // namespace clfilter
