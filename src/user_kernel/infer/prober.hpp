#pragma once

#include "user_kernel/infer/hypotheses.hpp"
#include "user_kernel/infer/probe.hpp"

#include <compare>

namespace clfilter {

/// What speaks for a candidate, the weightiest first.
struct Merit {
    bool writes = false;
    bool balanced = false; ///< See `Coverage::is_balanced`.
    bool shows = false;    ///< Its picture of noise is not flat, which would make any rows alike.
    bool same_rows = false;
    bool same_columns = false;
    bool reads_to_the_end = false;
    bool reads_inside = false;
    bool true_channels = false;
    int compact = 0; ///< 1 if a changed block shows in one piece, and 2 if that is no larger.
    int written = 0;
    int preference = 0;

    friend auto operator<=>(const Merit&, const Merit&) = default;
};

/// How a kernel has run under a candidate.
struct Outcome {
    Words words;
    std::size_t overrun = 0; ///< In bytes.
    Merit merit;
    bool is_full = false; ///< It writes every pixel.
    bool suspect = false; ///< It stays inside only because it covers too little.
    bool stops_short = false;
    bool is_grey = false;          ///< Its input is.
    bool changes_channels = false; ///< It keeps the size, and not the number of channels.
    Dependence dependence;
    ImageSize size; ///< Of its trial.
    /// What it makes of noise: its picture, or else its buffers. Nothing if that varies.
    std::optional<Image> picture;
    std::vector<Bytes> buffers;

    /// More channels in a pixel can hide more pixels, but those then lie out of place.
    [[nodiscard]] bool fits() const {
        const auto& map = dependence.map;
        return dependence.fits &&
               !(changes_channels && (dependence.moves || (map && (*map)[0].scale < 0.75)));
    }
    /// Nothing shows that it is wrongly bound.
    [[nodiscard]] bool is_sound() const {
        return overrun == 0 && merit.writes && !stops_short && merit.same_rows &&
               merit.same_columns && merit.true_channels && merit.reads_to_the_end &&
               merit.reads_inside && dependence.reads_all && fits();
    }
    /// As a further hypothesis must, to be taken.
    [[nodiscard]] bool explains() const { return is_sound() && is_full && merit.shows && picture; }
};

/// Runs the candidates of one hypothesis on small pictures, and ranks them.
class Prober {
public:
    Prober(Executor& executor, Binder& binder, Premise kind, TrialSize size)
        : executor_(executor), binder_(binder), kind_(kind), size_(size) {}

    void assess(const Candidate& candidate);
    /// For one that has crashed or hung before.
    void count_as_fatal(const Candidate& candidate);

    /// The best that stays inside its buffers. If the kernel is faulty, it is the one that shows
    /// the fault, and not one that happens to hide it.
    [[nodiscard]] const Outcome* winner() const;
    /// A kernel Error if one that is as good as `winner` gives another result, and discards no
    /// more.
    [[nodiscard]] Choice choice(const Outcome& winner, std::vector<Assumption> doubts = {}) const;

private:
    /// Nothing for a candidate whose very premise is false, or that can no longer win.
    std::optional<Outcome> outcome_of(const Candidate& candidate);

    Executor& executor_;
    Binder& binder_;
    Premise kind_;
    TrialSize size_;
    std::vector<Outcome> outcomes_;
    std::optional<Merit> best_;
    std::set<std::string>
        clean_; ///< The words, but for `@round`, of those that ran without a fault.
    std::optional<std::string>
        fills_image_;               ///< The range under which all of an image2d_t is written.
    std::optional<Image> flawless_; ///< The picture of the first that leaves nothing to wish for.
};

} // namespace clfilter
