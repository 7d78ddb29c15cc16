# Two tiles of a matrix whose size the kernel fixes.
launch: matrix_transpose global=64,2 local=64,1 float[128032] float[16384]:ramp(1) local[4224]
