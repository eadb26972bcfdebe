#include "codec/heif/library.hpp"

#include "base/text.hpp"

#include <dlfcn.h>

namespace clfilter::heif {
namespace {

Library load() {
    void* handle = ::dlopen("libheif.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return {.problem = "HEIC and AVIF need libheif, which cannot be loaded: " +
                           printable(::dlerror())};
    Library loaded;
    const auto find = [&]<typename Pointer>(Pointer& pointer, const char* name) {
        pointer = reinterpret_cast<Pointer>(::dlsym(handle, name));
        if (!pointer)
            loaded.problem = "the installed libheif is too old: HEIC and AVIF need 1.15 or later";
    };
#define HEIF_FIND(name) find(loaded.name, "heif_" #name);
    HEIF_FUNCTIONS(HEIF_FIND)
#undef HEIF_FIND
    // A plugin that fails to load shows later, as a codec that is missing.
    if (loaded.problem.empty())
        loaded.init(nullptr);
    return loaded;
}

} // namespace

const Library& library() {
    static const Library loaded = load();
    return loaded;
}

} // namespace clfilter::heif
