#pragma once

#include "user_kernel/infer/hypotheses.hpp"
#include "user_kernel/run/binding.hpp"

#include <compare>

namespace clfilter {

/// What speaks for a candidate, the weightiest first.
struct Merit {
    bool writes = false;
    bool balanced = false; ///< See `Coverage::is_balanced`.
    bool same_rows = false;
    bool same_columns = false;
    bool uses_whole_input = false;
    bool reads_inside = false;
    int written = 0;
    int preference = 0;

    friend auto operator<=>(const Merit&, const Merit&) = default;
};

/// How a kernel has run under a candidate.
struct Outcome {
    Words words;
    std::size_t overrun = 0; ///< In bytes.
    Merit merit;
    bool is_full = false;      ///< It writes every pixel.
    bool is_flat = false;      ///< It makes the same of every pixel of noise.
    bool is_smeared = false;   ///< See `smeared_share`.
    bool suspect = false;      ///< It stays inside only because it covers too little.
    std::vector<Bytes> result; ///< What it makes of noise, but for alpha. Empty if that varies.

    /// Nothing shows that it is wrongly bound.
    [[nodiscard]] bool is_sound() const {
        return overrun == 0 && !is_smeared && merit.writes && merit.balanced && merit.same_rows &&
               merit.same_columns && merit.uses_whole_input && merit.reads_inside;
    }
};

/// Runs the candidates of one hypothesis on small pictures, and ranks them.
class Prober {
public:
    Prober(Executor& executor, Binder& binder, Premise kind, bool magnified)
        : executor_(executor), binder_(binder), kind_(kind), magnified_(magnified) {}

    void assess(const Candidate& candidate);
    /// For one that has crashed or hung before.
    void count_as_fatal(const Candidate& candidate);

    /// The best that stays inside its buffers. If the kernel is faulty, it is the one that shows
    /// the fault, and not one that happens to hide it.
    [[nodiscard]] const Outcome* winner() const;
    /// A kernel Error unless all that are as good as `winner` give its result.
    void require_no_tie(const Outcome& winner) const;

private:
    /// Nothing for a candidate whose very premise is false, or that can no longer win.
    std::optional<Outcome> outcome_of(const Candidate& candidate);

    Executor& executor_;
    Binder& binder_;
    Premise kind_;
    bool magnified_;
    std::vector<Outcome> outcomes_;
    std::optional<Merit> best_;
    /// That of a candidate which leaves nothing to wish for.
    std::optional<int> flawless_preference_;
};

} // namespace clfilter
