#pragma once

#include "image/rows.hpp"

#include <deque>
#include <functional>
#include <future>
#include <string>

namespace clfilter {

/// A block of rows once it is deflated.
struct Piece {
    std::string bytes;
    std::uint32_t adler = 0; ///< Of what it inflates to.
};

/// Compresses blocks on several threads, and writes them in their order.
class PieceQueue {
public:
    using Write = std::function<void(std::string_view bytes, std::uint32_t adler)>;

    PieceQueue(int threads, Write write)
        : threads_(used_threads(threads)), write_(std::move(write)) {}

    /// The caller would only wait for the last block, so it compresses that itself.
    void add(std::function<Piece()> compress, bool is_last);
    /// One that another coder has compressed.
    void add(const CodedPart& part);
    void finish();

    /// The most blocks that are at work at once, out of so many.
    static std::size_t most_at_work(int threads, std::size_t blocks);

private:
    static int used_threads(int threads);
    void push(std::future<Piece> piece);
    void write_oldest();

    int threads_;
    Write write_;
    std::deque<std::future<Piece>> pending_;
};

} // namespace clfilter
