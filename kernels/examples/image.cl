// The 4-neighbour Laplacian through image2d_t, in the form that FFmpeg's program_opencl takes.
//
// Pitfall: a read outside an image is defined only by the sampler's address mode.
__constant sampler_t edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void edges(__write_only image2d_t dst, unsigned int index, __read_only image2d_t src) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const float4 centre = read_imagef(src, edge, at);
    const float4 around =
        read_imagef(src, edge, at + (int2)(-1, 0)) + read_imagef(src, edge, at + (int2)(1, 0)) +
        read_imagef(src, edge, at + (int2)(0, -1)) + read_imagef(src, edge, at + (int2)(0, 1));
    write_imagef(dst, at, (float4)(4 * centre.xyz - around.xyz, centre.w));
}
