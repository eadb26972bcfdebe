#include "verify/suite.hpp"

#include "base/controls.hpp"
#include "base/os/descriptor.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "source/build_options.hpp"

#include <toml++/toml.h>

#include <set>

namespace clfilter {
namespace {

constexpr int newest_version = 1;
constexpr std::size_t largest_suite = 16 * mebibyte;

/// Takes the keys of one table, and refuses those that nobody asked for.
class TableReader {
public:
    TableReader(const std::string& path, const toml::table& table) : path_(path), table_(table) {}

    const toml::node* take(const std::string& key) {
        known_.push_back(key);
        return table_.get(key);
    }

    std::optional<std::string> text(const std::string& key) {
        const toml::node* node = take(key);
        if (node && (!node->is_string() || node->ref<std::string>().empty()))
            fail(*node, key + " must be a string in quotes");
        return node ? node->value<std::string>() : std::nullopt;
    }

    std::optional<double> number(const std::string& key, int highest, bool whole) {
        const toml::node* node = take(key);
        const auto value = node ? node->value<double>() : std::nullopt;
        if (node && !(value && *value >= 0 && *value <= highest && (!whole || node->is_integer())))
            fail(*node, fmt::format("{} must be a {}number from 0 to {}", key,
                                    whole ? "whole " : "", highest));
        return value;
    }

    /// A string or a number, or a list of them, as text.
    [[nodiscard]] std::vector<std::string> items(const toml::node& node) const {
        if (const toml::array* list = node.as_array()) {
            std::vector<std::string> all;
            for (const toml::node& item : *list)
                for (std::string& text : items(item))
                    all.push_back(std::move(text));
            return all;
        }
        if (!node.is_string() && !node.is_number())
            fail(node, "a string, a number or a list of them is needed here");
        return {node.is_string()    ? node.ref<std::string>()
                : node.is_integer() ? std::to_string(node.ref<std::int64_t>())
                                    : fmt::format("{}", node.ref<double>())};
    }

    std::vector<std::string> list(const std::string& key) {
        const toml::node* node = take(key);
        return node ? items(*node) : std::vector<std::string>{};
    }

    Words words(const std::string& key, const std::string& folder) {
        const toml::node* node = take(key);
        if (node && !node->is_table())
            fail(*node, key + " must be a table, such as { n = 12 }");
        Words words;
        if (node)
            for (const auto& [name, value] : *node->as_table())
                words.set({std::string(name.str()), join(items(value), ","), folder});
        return words;
    }

    void refuse_others(std::string_view where) const {
        for (const auto& [key, node] : table_)
            if (std::find(known_.begin(), known_.end(), key.str()) == known_.end()) {
                const std::string nearest = suggestion(key.str(), known_);
                fail(node,
                     fmt::format("{} has no key {}{}", where, quote(key.str()),
                                 nearest.empty() ? "; it takes " + join(known_, ", ") : nearest));
            }
    }

    /// Calls `make`, and puts this table's place before the message of any Error.
    template <typename Make>
    auto placed(Make make) const {
        try {
            return make();
        } catch (const Error& error) {
            fail(table_, error.what());
        }
    }

    [[noreturn]] void fail(const toml::node& node, const std::string& cause) const {
        throw Error(Fault::usage, "{}:{}: {}", printable(path_), node.source().begin.line, cause);
    }

private:
    const std::string& path_;
    const toml::table& table_;
    std::vector<std::string> known_;
};

/// A part that it does not give stays as it is.
void read_tolerance(TableReader& reader, Tolerance& tolerance) {
    if (const auto absolute = reader.number("tolerance", std::numeric_limits<int>::max(), false))
        tolerance.absolute = absolute;
    if (const auto relative = reader.number("relative-tolerance", 1, false))
        tolerance.relative = relative;
}

LaunchRequest read_launch(TableReader& reader, const std::string& folder,
                          const Tolerance& tolerance) {
    LaunchRequest launch{.values = reader.words("arguments", folder),
                         .expected = reader.words("expect", folder),
                         .tolerance = tolerance,
                         .varying = reader.list("varies"),
                         .is_recorded = reader.text("recorded-on").has_value()};
    read_tolerance(reader, launch.tolerance);
    const auto global = reader.list("global");
    const auto local = reader.list("local");
    const auto offset = reader.list("offset");
    reader.refuse_others("a case with global");
    return reader.placed([&] {
        try {
            launch.global = parse_sizes(join(global, ","), 1);
            if (!local.empty())
                launch.local = parse_sizes(join(local, ","), 1);
        } catch (const Error& error) {
            throw Error(Fault::usage, "global and local {}", error.what());
        }
        try {
            if (!offset.empty())
                launch.offset = parse_sizes(join(offset, ","), 0);
        } catch (const Error& error) {
            throw Error(Fault::usage, "offset {}", error.what());
        }
        launch.require_valid_range();
        for (const std::string& name : launch.varying)
            if (!launch.expected.find(name))
                throw Error(Fault::usage, "varies names {}, which expect does not", quote(name));
        if (launch.expected.size() == 0 && !launch.is_recorded)
            throw Error(Fault::usage, "a case with global needs something to expect");
        return launch;
    });
}

void read_picture_test(TableReader& reader, const toml::table& table, const std::string& folder,
                       KernelTest& test) {
    read_tolerance(reader, test.tolerance);
    const std::vector<std::string> inputs = reader.list("inputs");
    for (const std::string& input : inputs)
        test.inputs.push_back(fs::path(folder) / input);
    if (const auto border = reader.number("ignore-border", widest_ignored_border, true))
        test.ignored_border = static_cast<int>(*border);
    if (const auto border = reader.text("border")) {
        const auto* const found = std::find(border_names.begin(), border_names.end(), *border);
        if (found == border_names.end())
            reader.fail(*table.get("border"), "border must be clamp, mirror or zero");
        test.sweep.border = static_cast<Border>(found - border_names.begin());
    }
    if (const auto pixels = reader.text("pixels")) {
        test.sweep.format = pixel_format_named(*pixels);
        if (!test.sweep.format)
            reader.fail(*table.get("pixels"),
                        "pixels must be gray, graya, rgb or rgba followed by 8, 16 or 32f");
    }
    const auto against = reader.text("against");
    const toml::node* command = reader.take("against-command");
    const auto input = reader.text("input");
    const auto golden = reader.text("golden");
    reader.refuse_others("a case");
    if ((against ? 1 : 0) + (command ? 1 : 0) + (golden ? 1 : 0) != 1 ||
        input.has_value() != golden.has_value())
        reader.fail(table, "a case needs one of against, against-command, input with golden, or "
                           "global with expect");
    if (against) {
        reader.placed([&] { set_reference(test, {*against, folder}); });
    } else if (command) {
        const auto arguments = reader.items(*command);
        test.reference = reader.placed([&] {
            return ReferenceCommand(
                command->is_string() ? ReferenceCommand::split_arguments(arguments[0]) : arguments,
                folder);
        });
    } else if (input && golden) {
        if (!lower_case(*golden).ends_with(".png") && !lower_case(*golden).ends_with(".npy"))
            reader.fail(*table.get("golden"),
                        "golden must be a .png or .npy file, which loses nothing");
        if (!inputs.empty())
            reader.fail(*table.get("inputs"),
                        "inputs is for a case with against or against-command");
        test.reference = Golden{fs::path(folder) / *input, fs::path(folder) / *golden};
    }
}

KernelTest read_case(const std::string& path, const toml::table& table, KernelTest test) {
    TableReader reader(path, table);
    const std::string folder = fs::path(path).parent_path();
    const auto kernel = reader.text("kernel");
    const auto recipe = table.contains("global") ? std::nullopt : reader.text("recipe");
    test.subject = {{kernel.value_or(recipe.value_or("")), folder}};
    test.name = reader.text("name").value_or(test.subject[0].text);
    for (const std::string& define : reader.list("define"))
        test.source.defines.push_back(define);
    for (const std::string& included : reader.list("include"))
        test.source.include_folders.push_back(fs::path(folder) / included);
    for (const std::string& flag : reader.list("build-options")) {
        if (!is_harmless_flag(flag))
            reader.fail(*table.get("build-options"),
                        "each of build-options must begin with -cl-, -W or -w, unlike " +
                            quote(flag));
        test.source.build_options.push_back(flag);
    }
    if (const toml::node* deep = reader.take("deep")) {
        if (!deep->is_boolean())
            reader.fail(*deep, "deep must be true or false");
        test.deep = deep->ref<bool>();
    }
    if (table.contains("global"))
        test.reference = read_launch(reader, folder, test.tolerance);
    else
        read_picture_test(reader, table, folder, test);
    if (recipe ? kernel.has_value() : !kernel_path(kernel.value_or("")))
        reader.fail(table, R"(a case needs kernel = "FILE.cl" or recipe = "FILE")");
    if (recipe && !is_recipe(test.subject[0]))
        reader.fail(*table.get("recipe"), "there is no recipe " + quote(*recipe));
    return test;
}

/// The files that a case reads and must keep, and those that it may rewrite.
std::pair<std::vector<std::string>, std::vector<std::string>> files_of(const KernelTest& test) {
    if (const auto* golden = std::get_if<Golden>(&test.reference))
        return {{golden->input}, {golden->expected}};
    std::vector<std::string> kept;
    std::vector<std::string> rewritten;
    if (const auto* launch = std::get_if<LaunchRequest>(&test.reference))
        for (const Words* words : {&launch->values, &launch->expected})
            for (const Word& word : *words)
                if (word.names_array_file())
                    (launch->updates && words == &launch->expected ? rewritten : kept)
                        .push_back(word.path());
    return {kept, rewritten};
}

/// `--update` must not overwrite an input, nor write two results to one file.
void require_own_goldens(const std::string& path, const std::vector<KernelTest>& tests) {
    std::set<fs::path> taken;
    std::error_code unresolved;
    for (const KernelTest& test : tests)
        for (const std::string& input : files_of(test).first)
            taken.insert(fs::weakly_canonical(input, unresolved));
    for (const KernelTest& test : tests)
        for (const std::string& golden : files_of(test).second)
            if (!taken.insert(fs::weakly_canonical(golden, unresolved)).second)
                throw Error(
                    Fault::usage, About{printable(path)},
                    "{} cannot rewrite {}, which is also an input or another case's golden image",
                    Control::update, printable(golden));
}

} // namespace

std::vector<KernelTest> load_suite(const std::string& path, KernelTest defaults, bool update,
                                   const std::vector<std::string>& wanted) {
    toml::table document;
    try {
        document = toml::parse(unmarked_text(read_file(path, largest_suite, Fault::usage)));
    } catch (const toml::parse_error& error) {
        throw Error(Fault::usage, "{}:{}:{}: {}", printable(path), error.source().begin.line,
                    error.source().begin.column, printable(error.description()));
    }
    TableReader reader(path, document);
    if (const auto version = reader.number("version", std::numeric_limits<int>::max(), true);
        version.value_or(1) != newest_version)
        reader.fail(*document.get("version"),
                    fmt::format("this clfilter reads only suites of version {}", newest_version));
    read_tolerance(reader, defaults.tolerance);
    const toml::node* cases = reader.take("case");
    reader.refuse_others("a suite");
    if (!cases || !cases->is_array_of_tables())
        reader.fail(cases ? *cases : document, "a suite needs at least one [[case]]");

    std::vector<KernelTest> tests;
    std::set<std::string> names;
    for (const toml::node& table : *cases->as_array()) {
        KernelTest& test = tests.emplace_back(read_case(path, *table.as_table(), defaults));
        if (!names.insert(test.name).second)
            reader.fail(table, fmt::format("two cases are called {}; give each its own name",
                                           quote(test.name)));
        if (auto* golden = std::get_if<Golden>(&test.reference))
            golden->update = update;
        if (auto* launch = std::get_if<LaunchRequest>(&test.reference))
            launch->updates = update && launch->is_recorded;
    }
    if (update)
        require_own_goldens(path, tests);
    for (const std::string& name : wanted)
        if (!names.contains(name))
            throw Error(Fault::usage, "{} has no case {}{}", printable(path), quote(name),
                        suggestion(name, {names.begin(), names.end()}));
    std::erase_if(tests, [&](const KernelTest& test) {
        return !wanted.empty() && std::ranges::count(wanted, test.name) == 0;
    });
    return tests;
}

} // namespace clfilter
