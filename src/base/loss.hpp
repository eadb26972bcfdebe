#pragma once

#include <string>

namespace clfilter {

/// A part of an input file that its output will not have.
struct Loss {
    enum class Kind {
        content,  ///< Pictures, samples, colour tagging, or bytes whose meaning is unknown.
        metadata, ///< What a user who asks to strip metadata wants removed anyway.
        coding,   ///< What decoding leaves behind, and a copy of the coded picture keeps.
        showing,  ///< What is lost where stored numbers become the shades that they show.
        rounding, ///< Numbers that floats do not hold exactly. The reader has warned of it.
        damage,   ///< The pixels could be read, but are probably not those that were saved.
    };

    Kind kind = Kind::content;
    /// Without the file's name. It completes "the output lacks ...", as "the video that follows the
    /// image" does. For damage it is the evidence, as a clause: "12 stray bytes follow the scan".
    std::string what;

    friend bool operator==(const Loss&, const Loss&) = default;
};

} // namespace clfilter
