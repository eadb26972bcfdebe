// The Burrows-Wheeler transform of the text A, from its suffix array C.
//
// Pitfall: the global size is rounded up to whole groups, so the items past `n` must do nothing;
// and nothing checks an index that comes from data.
__kernel void gather(__global const char* A, __global const int* C, __global char* B, int n) {
    const int i = get_global_id(0);
    if (i < n)
        B[i] = C[i] ? A[C[i] - 1] : '$';
}
