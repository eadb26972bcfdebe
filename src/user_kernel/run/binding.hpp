#pragma once

#include "graph/graph.hpp"
#include "user_kernel/infer/inference.hpp"
#include "user_kernel/run/plain_words.hpp"

namespace clfilter {

/// A kernel, with everything about its launch decided.
struct Binding {
    std::shared_ptr<const BuiltKernel> built;
    Words words; ///< They give this same binding with nothing left to infer.
    BindingOptions options;
    std::shared_ptr<const UserKernel> kernel;
    /// Set if `@size` or an extra image leaves the kernel one size to work on.
    std::optional<ImageSize> only_size;
    /// A file Error for an image of a size that the kernel or its extra images do not fit.
    std::function<void(const Extent&)> require_fit;

    /// Its plan warns `reporter` of them once, at the first picture for which any of them matters.
    std::vector<Assumption> assumptions;
    Reporter* reporter = nullptr;

    /// The words that neither the user nor the file gave.
    [[nodiscard]] Words inferred() const;
    /// Such as "RGBA, one byte a channel; an item for each inner pixel".
    [[nodiscard]] std::string in_words() const { return plain_words(*built, *kernel, options); }
    /// Whether it is grey by a guess, and could have `@layout=each`.
    [[nodiscard]] bool drops_colour() const;
    [[nodiscard]] Plan plan() const;
};

/// Makes bindings of one kernel. It reads each file once.
class Binder {
public:
    explicit Binder(BuiltKernel kernel);

    [[nodiscard]] const BuiltKernel& kernel() const { return *built_; }
    [[nodiscard]] const PixelArguments& pixels() const { return pixels_; }
    /// A candidate's value for an argument stands in for the user's, which must then equal it on
    /// every real picture.
    Binding bind(const Words& candidate);

private:
    struct Recipe;

    void take_word(Recipe& recipe, int index, const Word& word);
    void take_link(Recipe& recipe, int index, const Link& link) const;

    std::shared_ptr<const BuiltKernel> built_;
    PixelArguments pixels_;
    std::map<std::string, std::shared_ptr<const Image>> images_;
    std::map<int, std::shared_ptr<const Bytes>> arrays_; ///< By argument.
};

} // namespace clfilter
