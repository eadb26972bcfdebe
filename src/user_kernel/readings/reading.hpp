#pragma once

#include "user_kernel/infer/probe.hpp"

namespace clfilter {

/// A choice of a binding while it is refined or doubted.
class Reading {
public:
    Reading(Executor& executor, Binder& binder, Choice choice)
        : executor_(executor), binder_(binder), choice_(std::move(choice)),
          binding_(binder.bind(choice_.words)) {}

    [[nodiscard]] Executor& executor() const { return executor_; }
    [[nodiscard]] const Choice& choice() const { return choice_; }
    [[nodiscard]] const Binding& binding() const { return binding_; }
    [[nodiscard]] const UserKernel& kernel() const { return *binding_.kernel; }
    [[nodiscard]] const BuiltKernel& built() const { return *binding_.built; }
    /// Whether the user has left the option to be guessed.
    [[nodiscard]] bool is_open(const char* option) const { return !built().words.find(option); }
    [[nodiscard]] PixelTrial trial(TrialSize size = TrialSize::small) const {
        return {executor_, binding_, size};
    }
    /// The binding with these words changed.
    [[nodiscard]] Binding with(const std::string& words) const {
        return binder_.bind(choice_.words.with(Words::parse(words)));
    }

    const Dependence& dependence() {
        if (!choice_.dependence) {
            choice_.size = PixelTrial::sizes_for(binding_)[0];
            choice_.dependence = measure_dependence(executor_, binding_, choice_.size);
        }
        return *choice_.dependence;
    }
    /// Adds words that change no trial.
    void note(const std::string& words) { choice_.words = choice_.words.with(Words::parse(words)); }
    /// Adds words under which all must be measured again.
    void take(const std::string& words) {
        note(words);
        binding_ = binder_.bind(choice_.words);
        choice_.dependence.reset();
    }
    void doubt(Assumption assumption) { choice_.doubts.push_back(std::move(assumption)); }

private:
    Executor& executor_;
    Binder& binder_;
    Choice choice_;
    Binding binding_;
};

} // namespace clfilter
