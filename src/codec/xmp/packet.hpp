#pragma once

#include <pugixml.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clfilter {

/// Nothing unless all of `text` is a number of ordinary size.
std::optional<double> xmp_decimal(std::string_view text);

/// A property, or a field of a structure. XMP may write either as an attribute or as an element.
struct XmpValue {
    pugi::xml_node node;           ///< The element, or the one that has the attribute.
    pugi::xml_attribute attribute; ///< Null for an element.

    explicit operator bool() const { return !node.empty(); }

    [[nodiscard]] std::string_view text() const;
    /// A finite decimal number, or a quotient such as 300/1.
    [[nodiscard]] std::optional<double> number() const;
    /// The field of a structure, by its name without a prefix.
    [[nodiscard]] XmpValue field(std::string_view name) const;
    /// The items of an array.
    [[nodiscard]] std::vector<XmpValue> items() const;
};

/// An XMP packet that can be edited.
class XmpPacket {
public:
    struct Property {
        std::string name; ///< With its namespace's usual prefix, whichever the packet uses.
        XmpValue value;
    };

    explicit XmpPacket(std::string_view text);
    /// The most bytes that a packet of this `text` takes.
    static std::size_t memory(std::string_view text);

    /// False if the text is not XML or is past the limits. The packet is then empty.
    [[nodiscard]] bool valid() const { return valid_; }
    [[nodiscard]] bool changed() const { return changed_; }
    [[nodiscard]] std::string text() const;

    /// What holds the outermost element.
    [[nodiscard]] pugi::xml_node root() const { return document_; }
    /// The groups that the properties stand in.
    [[nodiscard]] std::size_t descriptions() const;
    /// Those at the top level. A value must not be used once it has been erased.
    [[nodiscard]] std::vector<Property> properties() const;
    [[nodiscard]] XmpValue find(std::string_view name) const;

    /// Both do nothing to a value that is absent.
    void set(XmpValue value, const std::string& text);
    void erase(XmpValue value);
    /// Removes the declarations of namespaces that nothing uses, by which some programs would
    /// still recognize a property that was erased.
    void erase_unused_namespaces();
    /// Adds the properties of `other`. Returns false if either has no description.
    bool merge(const XmpPacket& other);

private:
    [[nodiscard]] pugi::xml_node rdf() const;

    pugi::xml_document document_;
    bool valid_ = false;
    bool changed_ = false;
};

} // namespace clfilter
