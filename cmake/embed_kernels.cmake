# cmake -DFOLDER=kernels -DFILES="a.cl;prelude/b.cl" -DOUTPUT=file.cpp -P embed_kernels.cmake
# Writes the definition of builtin_kernels(), which holds those files byte for byte.
set(entries "")
foreach(name IN LISTS FILES)
    file(READ "${FOLDER}/${name}" hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "        {\"${name}\", \"${escaped}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"engine/builtin_kernels.hpp\"

const clfilter::SourceTree& clfilter::builtin_kernels() {
    static const SourceTree files{
${entries}    };
    return files;
}
")
