#pragma once

#include <csetjmp>
#include <exception>

namespace clfilter {

/// Carries an exception from a callback across the frames of a C library, which may not be unwound.
class ErrorTrap {
public:
    /// Makes calls into the library. A jump skips `calls`, so it may own nothing with a destructor.
    template <typename Calls>
    void run(Calls calls) {
        if (setjmp(jump_) != 0)
            std::rethrow_exception(error_);
        calls();
    }

    /// Runs the body of a callback. If that throws, the enclosing `run` throws in its place.
    template <typename Body>
    void callback(Body body) {
        try {
            body();
            return;
        } catch (...) {
            error_ = std::current_exception();
        }
        std::longjmp(jump_, 1);
    }

private:
    std::jmp_buf jump_{};
    std::exception_ptr error_;
};

} // namespace clfilter
