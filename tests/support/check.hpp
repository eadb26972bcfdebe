#pragma once

#include "base/error.hpp"

#include <doctest/doctest.h>

#include <ostream>

/// Fails, and shows `text`, unless it contains `part`.
#define CHECK_HAS(text, part) CHECK_EQ(::clfilter::test::found_in(text, part), std::string(part))

namespace clfilter::test {

/// `part` if it is in `text`, or else `text`.
inline std::string found_in(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos ? part : text;
}

/// The message of the Error that `action` throws. The test fails unless it throws one with `fault`.
template <typename Action>
std::string error_from(Fault fault, Action action) {
    try {
        action();
    } catch (const Error& error) {
        CHECK_MESSAGE(error.fault() == fault, std::string(error.what()));
        return error.what();
    }
    FAIL_CHECK("no error was thrown");
    return "";
}

} // namespace clfilter::test
