# shellcheck shell=bash
# What the scripts share: the packages, how to get them, and how to build. All of it prints to
# stderr, so that stdout carries only the program's own output.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Build folders stand side by side, so with relative paths they share what they compile alike.
export CCACHE_BASEDIR=$root
# A miss then costs no extra run of the preprocessor.
export CCACHE_DEPEND=1
# The tests of all build folders share their compiled kernels.
export CLFILTER_TEST_CACHE=$root/build/test-cache

build_packages=(
    g++ ccache cmake ninja-build pkgconf
    ocl-icd-opencl-dev opencl-clhpp-headers libstb-dev doctest-dev
    libcli11-dev libfmt-dev nlohmann-json3-dev libxxhash-dev libtomlplusplus-dev libpugixml-dev
    libutfcpp-dev
    libjpeg-dev libpng-dev libtiff-dev libwebp-dev libisal-dev libdeflate-dev zlib1g-dev
    liblcms2-dev libheif-dev libaom-dev libgif-dev libpango1.0-dev
)

# shellcheck disable=SC2034 # The scripts use it.
test_packages=(
    acl attr time jq fonts-dejavu-core poppler-utils qpdf ffmpeg gegl parallel bsdutils libtiff-tools libimage-exiftool-perl libheif-examples libavif-bin
    python3-gdal python3-numpy python3-opencv python3-pil python3-pyopencl python3-scipy python3-skimage python3-tifffile
    python3-pytest python3-distributed python3-torchvision
)
# shellcheck disable=SC2034
mingw_package=g++-mingw-w64-x86-64-posix
# shellcheck disable=SC2034
ci_options=(${CI:+"-DCLFILTER_WERROR=ON"})

has_opencl_driver() {
    compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null || [[ -n ${OCL_ICD_FILENAMES:-}${OCL_ICD_VENDORS:-} ]]
}

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
}

is_offered() {
    [[ $(apt-cache show "$1" 2>/dev/null) == *Version:* ]]
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_packages PACKAGE...: installs those that are missing, or says what is needed if it cannot.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        [[ -x $root/build/clfilter ]] ||
            echo "This is not Debian or Ubuntu. Install your system's equivalents of: $*" >&2
        return 0
    fi
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
    echo "Installing: ${missing[*]}" >&2
    # One unreachable source must not stop an install that the others can serve.
    as_root apt-get update -qq >&2 </dev/null || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# install_build_packages [PACKAGE...]: what a build needs, a driver if there is none, and the rest.
install_build_packages() {
    local driver=()
    has_opencl_driver || driver=(pocl-opencl-icd)
    install_packages "${build_packages[@]}" "${driver[@]}" "$@"
    # From 1.16 on, libheif's codecs are packages of their own.
    if command -v dpkg-query >/dev/null &&
        dpkg --compare-versions "$(dpkg-query -W -f '${Version}' libheif-dev)" ge 1.16; then
        install_packages libheif-plugin-{libde265,dav1d,aomenc,x265}
    fi
}

# configure FOLDER [OPTION...]: quiet unless it fails. Without options, only the first time.
configure() {
    local folder=$1 log generator=()
    shift
    if (($# == 0)) && [[ -f $folder/build.ninja || -f $folder/Makefile ]]; then
        return 0
    fi
    if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    if ! log=$(cmake -S "$root" -B "$folder" "${generator[@]}" "$@" 2>&1); then
        echo "$log" >&2
        return 1
    fi
}

# build FOLDER [TARGET...]
build() {
    local folder=$1
    shift
    cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${@:-all}" </dev/null |
        { grep --line-buffered -v -e '^ninja: no work' -e 'Re-checking globbed' || true; } >&2
}

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
    (cd "$1" && ctest --output-on-failure --no-tests=error \
        --parallel "$(getconf _NPROCESSORS_ONLN)" "${@:2}")
}

# configure_sanitized address|fuzz|thread: sets up the build folder of that name.
configure_sanitized() {
    install_build_packages clang libclang-rt-dev llvm
    configure "$root/build-$1" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
        "-DCLFILTER_SANITIZE=$1"
}

# Sets up Wine with a Windows of its own, which stays awake for a minute after each program.
start_wine() {
    # The preloader keeps the addresses free that Wine needs at its start.
    install_packages wine wine64 wine64-preloader
    export WINEPREFIX=$root/build-windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    # No .NET, browser, menu entries or debugger.
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
    mkdir -p "$WINEPREFIX"
    # Their processes stay, and must not hold on to our output.
    wineserver --persistent=60 >/dev/null 2>&1 </dev/null || true
    wine wineboot >/dev/null 2>&1 </dev/null
}

# run_stages COMMAND...: runs each in turn until one fails, and then prints the time of each.
run_stages() {
    local stage began status=0 times=()
    for stage in "$@"; do
        began=$SECONDS
        $stage || status=$?
        times+=("$((SECONDS - began))" "$stage")
        ((status == 0)) || break
    done
    printf '%5d s  %s\n' "${times[@]}" "$SECONDS" "in all"
    ((status == 0)) || echo "$stage failed." >&2
    return "$status"
}
