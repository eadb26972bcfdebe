// edges photo.jpg edges.png

#include <clfilter.hpp>

#include <iostream>

int main(int argc, char** argv) try {
    if (argc != 3)
        return CLFILTER_USAGE_ERROR;
    const clfilter::Chain chain({"gaussian:2", "laplacian:output=abs", "--border=mirror"},
                                [](const char* text) { std::cerr << "warning: " << text << '\n'; });
    const clfilter::Array edges = chain(argv[1]);
    std::cout << edges.shape[1] << 'x' << edges.shape[0] << '\n';
    clfilter::Chain{}(edges, argv[2]);
} catch (const clfilter::Error& error) {
    std::cerr << error.what() << '\n';
    return error.status();
}
