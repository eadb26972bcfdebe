// text.cl in CUDA, where one function takes both a string literal and an array.

constexpr int LINE = 64;

// Writes `value` and a NUL. It needs 34 characters at most, for a radix from 2 to 16.
__device__ void to_text(int value, int radix, char* text) {
    const char* digits = "0123456789abcdef";
    const unsigned size = value < 0 ? 0u - value : value; // Unsigned, as -INT_MIN is no int.
    int end = value < 0 ? 2 : 1;
    for (unsigned rest = size / radix; rest > 0; rest /= radix)
        ++end;
    text[0] = '-';
    text[end] = '\0';
    unsigned rest = size;
    do {
        text[--end] = digits[rest % radix];
        rest /= radix;
    } while (rest > 0);
}

__device__ char* put(char* to, const char* text) {
    while (*text)
        *to++ = *text++;
    return to;
}

__device__ char* put_number(char* to, int value, int radix) {
    char text[34];
    to_text(value, radix, text);
    return put(to, text);
}

__global__ void text(char* lines, int first, int radix) {
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    char* line = lines + id * LINE;
    char* at = put_number(put(line, "group "), blockIdx.x, 10);
    at = put_number(put(at, " item "), threadIdx.x, 10);
    at = put_number(put(at, ": "), first + id, min(max(radix, 2), 16));
    while (at < line + LINE - 1)
        *at++ = ' ';
    *at = '\n';
}
