#include "codec/tiff/contents.hpp"

#include "base/sizes.hpp"
#include "codec/foreign.hpp"
#include "codec/tiff/coverage.hpp"
#include "codec/tiff/stack.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace clfilter {
namespace {

constexpr std::size_t most_pages = 1'000'000;
constexpr int deepest_nesting = 4;
/// Our records of a directory and libtiff's, with room for their tables to grow.
constexpr std::size_t bytes_per_directory = 400;

struct Picture {
    enum class Role { page, reduced, mask, nested, unknown };

    std::uint64_t directory = 0;
    Role role = Role::page;
    double width = 0;
    double height = 0;
    std::uint64_t depth = 1;
    bool tiled = false;
};
using Role = Picture::Role;

class Survey {
public:
    Survey(const TiffStructure& structure, const ReadOptions& options)
        : structure_(structure), file_(structure.file()), options_(options),
          coverage_(structure, options.limits) {}

    TiffContents run() {
        follow(structure_.first(), 0, true);
        choose_pages();
        if (contents_.pages.size() == 1)
            find_stack();
        name_other_pictures();
        for (Loss& loss : coverage_.leftovers())
            contents_.losses.push_back(std::move(loss));
        contents_.memory = memory();
        return std::move(contents_);
    }

private:
    [[nodiscard]] std::size_t memory() const {
        return coverage_.memory() + pictures_.size() * bytes_per_directory +
               2 * contents_.pages.capacity() * sizeof(TiffPage);
    }

    void note_damage(const std::string& what) {
        if (std::ranges::count(contents_.losses, what, &Loss::what) == 0)
            contents_.losses.push_back({Loss::Kind::damage, what});
    }

    /// Follows a chain of directories. Pictures below a page are not pages, but below a preview
    /// they are.
    void follow(std::uint64_t offset, int depth, bool may_be_pages) {
        while (offset != 0) {
            // SubIFDs are often both listed and chained.
            if (!seen_.insert(offset).second) {
                if (depth == 0)
                    note_damage("its list of pages runs in a circle");
                return;
            }
            const auto directory = structure_.directory(offset);
            if (!directory) {
                pass_unreadable(offset, depth == 0);
                return;
            }
            refuse_raw(*directory);
            coverage_.add(*directory);
            const Picture picture = picture_of(*directory, may_be_pages);
            pictures_.push_back(picture);
            check_count(pictures_.size());
            if (depth < deepest_nesting)
                for (const std::uint64_t child :
                     structure_.numbers(directory->find(TIFFTAG_SUBIFD), 0, 4096))
                    follow(child, depth + 1, may_be_pages && picture.role != Role::page);
            offset = directory->next;
        }
    }

    void pass_unreadable(std::uint64_t offset, bool in_main_chain) {
        if (!in_main_chain || (options_.lenient && !pictures_.empty()))
            note_damage("one of its directories cannot be read");
        else if (offset + 4 * kibibyte > file_.size())
            file_.fail_truncated();
        else
            file_.fail("the TIFF is damaged: the directory of a page cannot be read");
    }

    void check_count(std::uint64_t count) const {
        if (count > most_pages)
            file_.fail(fmt::format("it has more than {} pages, which is the limit", most_pages));
        options_.limits.allow_header(file_.name(), memory());
    }

    void refuse_raw(const TiffDirectory& directory) const {
        constexpr std::uint64_t linear_raw = 34892;
        if (directory.find(TIFFTAG_DNGVERSION))
            refuse_format(file_, "DNG camera RAW");
        const std::uint64_t kind = structure_.number(directory, TIFFTAG_PHOTOMETRIC);
        if (kind == PHOTOMETRIC_CFA || kind == linear_raw)
            refuse_format(file_, "camera RAW (such as NEF, ARW or PEF)");
    }

    [[nodiscard]] Picture picture_of(const TiffDirectory& directory, bool may_be_page) const {
        const auto number = [&](int tag) { return structure_.number(directory, tag); };
        Picture picture{directory.offset,
                        may_be_page ? Role::page : Role::nested,
                        static_cast<double>(number(TIFFTAG_IMAGEWIDTH)),
                        static_cast<double>(number(TIFFTAG_IMAGELENGTH)),
                        std::max<std::uint64_t>(number(TIFFTAG_IMAGEDEPTH), 1),
                        directory.find(TIFFTAG_TILEWIDTH) != nullptr};
        if ((number(TIFFTAG_SUBFILETYPE) & FILETYPE_MASK) != 0)
            picture.role = Role::mask;
        else if ((number(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0 ||
                 number(TIFFTAG_OSUBFILETYPE) == OFILETYPE_REDUCEDIMAGE)
            picture.role = Role::reduced;
        else if (!directory.find(TIFFTAG_IMAGEWIDTH) && !BlockTables(directory).offsets)
            picture.role = directory.find(TIFFTAG_JPEGIFOFFSET) ? Role::reduced : Role::unknown;
        return picture;
    }

    void choose_pages() {
        if (pictures_.empty())
            file_.fail("the TIFF has no pages; the program that wrote it may not have finished");
        if (std::ranges::count(pictures_, Role::page, &Picture::role) == 0) {
            const Picture largest = *std::ranges::max_element(pictures_, {}, &Picture::width);
            for (Picture& picture : pictures_)
                if (picture.width == largest.width && picture.role == largest.role)
                    picture.role = Role::page;
        }
        for (const Picture& picture : pictures_)
            if (picture.role == Role::page)
                add_planes(picture.directory, picture.depth, 0);
    }

    void add_planes(std::uint64_t directory, std::uint64_t count, std::uint64_t stride) {
        check_count(count);
        check_count(contents_.pages.size() + count);
        for (std::uint32_t plane = 0; plane < count; ++plane)
            contents_.pages.push_back(
                {directory, plane, static_cast<std::uint32_t>(count), stride});
    }

    void find_stack() {
        const std::uint64_t directory = contents_.pages[0].directory;
        const auto stack = declared_stack(structure_, structure_.directory(directory).value());
        if (!stack)
            return;
        const std::uint64_t second = stack->offset + stack->stride;
        const std::uint64_t planes =
            std::min(stack->planes, 1 + coverage_.room_at(second) / stack->stride);
        if (planes == 1) // A program copied one plane, and with it the description of all.
            return;
        if (planes < stack->planes && !options_.lenient)
            file_.fail_truncated();
        if (planes < stack->planes)
            note_damage(fmt::format("it ends after {} of its {} planes", planes, stack->planes));
        contents_.pages.clear();
        add_planes(directory, planes, stack->stride);
        coverage_.add(stack->offset, planes * stack->stride);
    }

    /// A small copy for file browsers, which like EXIF's thumbnail is of no use once the pixels
    /// change. A pyramid's level is told from it by its tiles, or by being an exact half or
    /// quarter.
    [[nodiscard]] bool is_thumbnail(const Picture& picture, const Picture& page) const {
        constexpr double longest = 512;
        if (picture.width == 0)
            return true;
        const double factor = page.width / picture.width;
        const double rounding = 1 + picture.height / picture.width;
        if (picture.tiled || std::max(picture.width, picture.height) > longest ||
            std::abs(page.height / factor - picture.height) > rounding)
            return false;
        const double halved = page.width / std::exp2(std::round(std::log2(factor)));
        return std::abs(halved - picture.width) >= 1 || &picture < &page || by_gimp_;
    }

    void name_other_pictures() {
        const Picture* page = &*std::ranges::find(pictures_, Role::page, &Picture::role);
        const TiffDirectory first = structure_.directory(page->directory).value();
        by_gimp_ = structure_.text(first.find(TIFFTAG_SOFTWARE), 4) == "GIMP";
        std::size_t levels = 0;
        std::size_t thumbnails = 0;
        for (const Picture& picture : pictures_) {
            if (picture.role == Role::page)
                page = &picture;
            else if (picture.role == Role::reduced)
                ++(is_thumbnail(picture, *page) ? thumbnails : levels);
        }
        if (levels > 0 || thumbnails > contents_.pages.size())
            lose(levels + thumbnails, "pyramid level or preview", "pyramid levels or previews");
        const auto count = [&](Role role) {
            return std::ranges::count(pictures_, role, &Picture::role);
        };
        lose(count(Role::mask), "transparency mask", "transparency masks");
        lose(count(Role::nested), "picture in a SubIFD", "pictures in SubIFDs");
        lose(count(Role::unknown), "directory with no picture", "directories with no picture");
    }

    void lose(std::size_t count, std::string_view one, std::string_view many) {
        if (count > 0)
            contents_.losses.push_back(
                {.what = fmt::format("{} {}", count, count > 1 ? many : one)});
    }

    const TiffStructure& structure_;
    InputFile& file_;
    const ReadOptions& options_;
    TiffCoverage coverage_;
    std::unordered_set<std::uint64_t> seen_;
    std::vector<Picture> pictures_;
    /// GIMP's thumbnail is 256 pixels wide or high, which may be an exact half.
    bool by_gimp_ = false;
    TiffContents contents_;
};

} // namespace

TiffContents tiff_contents(const TiffStructure& structure, const ReadOptions& options) {
    return Survey(structure, options).run();
}

} // namespace clfilter
