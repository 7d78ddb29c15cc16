// launch: sobel global=4,2 local=4,1 uchar[8704] uchar[9248]:random(0,90) uint:272 uint:16
kernel void sobel(global uchar *out, global uchar *in, uint pitch, uint rows)
{
    for (uint i = 0; i < rows * 64; i++) {
        uint at = (get_global_id(1) * rows + i / 64) * pitch + get_global_id(0) * 64 + i % 64;
        global uchar *a = in + at, *b = a + pitch, *c = b + pitch;
        int across = a[2] - a[0] + 2 * (b[2] - b[0]) + c[2] - c[0];
        int down = c[0] - a[0] + 2 * (c[1] - a[1]) + c[2] - a[2];
        out[at] = min(abs(across) + abs(down), 255U);
    }
}
