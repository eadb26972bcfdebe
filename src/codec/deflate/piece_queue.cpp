#include "codec/deflate/piece_queue.hpp"

#include <algorithm>

namespace clfilter {

int PieceQueue::used_threads(int threads) {
    // Each holds a few blocks of memory, and more would outrun any decoder.
    constexpr int most = 8;
    return std::clamp(threads, 1, most);
}

std::size_t PieceQueue::most_at_work(int threads, std::size_t blocks) {
    const auto busy = std::min<std::size_t>(used_threads(threads), blocks);
    return busy <= 1 ? 1 : busy + 1;
}

void PieceQueue::add(std::function<Piece()> compress, bool is_last) {
    push(std::async(threads_ > 1 && !is_last ? std::launch::async : std::launch::deferred,
                    std::move(compress)));
}

void PieceQueue::add(const CodedPart& part) {
    if (pending_.empty())
        write_(part.bytes, part.adler);
    else
        push(std::async(
            std::launch::deferred, [](Piece piece) { return piece; },
            Piece{std::string(part.bytes), part.adler}));
}

void PieceQueue::finish() {
    while (!pending_.empty())
        write_oldest();
}

void PieceQueue::push(std::future<Piece> piece) {
    pending_.push_back(std::move(piece));
    if (threads_ == 1 || std::ssize(pending_) > threads_)
        write_oldest();
}

void PieceQueue::write_oldest() {
    const Piece piece = pending_.front().get();
    pending_.pop_front();
    write_(piece.bytes, piece.adler);
}

} // namespace clfilter
