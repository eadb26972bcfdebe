/* cc edges.c $(pkg-config --cflags --libs clfilter) -o edges && ./edges photo.jpg edges.png */

#include <clfilter.h>
#include <stdio.h>

int main(int argc, char** argv) {
    const char* const chain[] = {"gaussian:2", "laplacian:output=abs", "--border=mirror", NULL};
    if (argc != 3)
        return CLFILTER_USAGE_ERROR;
    const clfilter_picture input = {.path = argv[1]};
    clfilter_picture edges = {0};
    clfilter_picture output = {.path = argv[2]};

    clfilter_call* call = clfilter_new();
    clfilter_status status = clfilter_apply(call, chain, &input, &edges);
    for (const char* warning; (warning = clfilter_warning(call));)
        fprintf(stderr, "warning: %s\n", warning);
    if (status == CLFILTER_OK) {
        printf("%zux%zu\n", edges.array.shape[1], edges.array.shape[0]);
        status = clfilter_apply(call, NULL, &edges, &output);
    }
    if (status != CLFILTER_OK)
        fprintf(stderr, "%s\n", clfilter_error(call));
    clfilter_free(&edges.array);
    clfilter_delete(call);
    return (int)status;
}
