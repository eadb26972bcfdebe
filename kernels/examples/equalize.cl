// Histogram equalization, for equalize.recipe.
//
// Pitfall: many items count into one bin at once, so `++bins[v]` would lose counts.

kernel void count(global const uchar* in, global uint* bins, int width) {
    atomic_inc(&bins[in[get_global_id(1) * width + get_global_id(0)]]);
}

// An item for each level: it becomes the share of the pixels that are no lighter.
kernel void make_table(global const uint* bins, global uchar* table) {
    const int level = get_global_id(0);
    ulong darker = 0, all = 0;
    for (int v = 0; v < 256; ++v) {
        darker += v <= level ? bins[v] : 0;
        all += bins[v];
    }
    table[level] = 255 * darker / max(all, 1UL);
}

kernel void look_up(global const uchar* in, global const uchar* table, global uchar* out,
                    int width) {
    const int at = get_global_id(1) * width + get_global_id(0);
    out[at] = table[in[at]];
}
