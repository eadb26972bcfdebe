"""The folders of src/ include only what the table in docs/architecture.md allows."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PORTABLE = re.compile(
    r"(?!csignal)\w+|(aom|CL|CLI|fmt|isa-l|libheif|nlohmann|pango|stb|toml\+\+|webp)/.*"
    r"|(gif_lib|jerror|jpeglib|lcms2|libdeflate|png|stb_image\w*|tiffio|utf8|xxhash|zlib)\.h|pugixml\.hpp"
    r"|clfilter\.h(pp)?"
)


def allowed_includes():
    """For each folder, itself and those that its row names, with what they may include."""
    text = (ROOT / "docs/architecture.md").read_text()
    table = text[text.index("| Folder |") :].split("\n\n")[0]
    allowed = {}
    for folder, names in re.findall(r"^\| `(\w+)` \|.*\| (.*) \|$", table, re.MULTILINE):
        named = [allowed[name] for name in re.findall(r"\w+", names)]
        allowed[folder] = {folder}.union(*named)
    return allowed


def forbidden(folder, text):
    allowed = allowed_includes()
    paths = re.findall(r'^\s*#\s*include\s*["<](?:\.\./)*(\w+)/', text, re.MULTILINE)
    return [other for other in paths if other in allowed and other not in allowed[folder]]


def system_headers(text):
    """Those that are neither C++'s own nor a listed library's."""
    names = re.findall(r"^\s*#\s*include\s*<([^>]+)>", text, re.MULTILINE)
    return [name for name in names if not PORTABLE.fullmatch(name)]


class Includes(unittest.TestCase):
    def test_the_table_has_every_folder(self):
        folders = {path.name for path in (ROOT / "src").iterdir() if path.is_dir()}
        self.assertEqual(folders, set(allowed_includes()))

    def test_no_file_includes_what_its_folder_may_not(self):
        for path in (ROOT / "src").rglob("*.[ch]pp"):
            folder = path.relative_to(ROOT / "src").parts[0]
            with self.subTest(path=path):
                self.assertEqual(forbidden(folder, path.read_text()), [])

    def test_only_one_folder_includes_the_headers_of_the_system(self):
        for path in (ROOT / "src").rglob("*.[ch]pp"):
            if ROOT / "src/base/os" not in path.parents:
                with self.subTest(path=path):
                    self.assertEqual(system_headers(path.read_text()), [])
                    self.assertNotRegex(path.read_text(), r"#\s*(el)?if.*\b_*(WIN32|linux)")

    def test_a_forbidden_include_is_found(self):
        text = '#include "base/error.hpp"\n#include "filters/chain.hpp"\n#include <sys/stat.h>\n'
        self.assertEqual(forbidden("engine", text), ["filters"])
        self.assertEqual(forbidden("verify", text), [])
        self.assertEqual(system_headers(text + "#include <vector>"), ["sys/stat.h"])


if __name__ == "__main__":
    unittest.main()
