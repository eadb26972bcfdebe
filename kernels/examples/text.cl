// Each item writes one line of LINE characters with its ids and a number.
//
// Pitfalls: there is no sprintf or itoa; and a pointer's address space is part of its type, so a
// function that takes a string literal (__constant) cannot take an array (__private).

#define LINE 64

// Writes `value` and a NUL. It needs 34 characters at most, for a radix from 2 to 16.
void to_text(int value, int radix, __private char* text) {
    __constant const char* digits = "0123456789abcdef";
    const uint size = abs(value); // Unsigned, as -INT_MIN is no int.
    int end = value < 0 ? 2 : 1;
    for (uint rest = size / radix; rest > 0; rest /= radix)
        ++end;
    text[0] = '-';
    text[end] = '\0';
    uint rest = size;
    do {
        text[--end] = digits[rest % radix];
        rest /= radix;
    } while (rest > 0);
}

__global char* put_constant(__global char* to, __constant const char* text) {
    while (*text)
        *to++ = *text++;
    return to;
}

__global char* put_private(__global char* to, __private const char* text) {
    while (*text)
        *to++ = *text++;
    return to;
}

__global char* put_number(__global char* to, int value, int radix) {
    char text[34];
    to_text(value, radix, text);
    return put_private(to, text);
}

__kernel void text(__global char* lines, int first, int radix) {
    const int id = get_global_id(0);
    __global char* line = lines + id * LINE;
    __global char* at = put_number(put_constant(line, "group "), get_group_id(0), 10);
    at = put_number(put_constant(at, " item "), get_local_id(0), 10);
    at = put_number(put_constant(at, ": "), first + id, clamp(radix, 2, 16));
    while (at < line + LINE - 1)
        *at++ = ' ';
    *at = '\n';
}
