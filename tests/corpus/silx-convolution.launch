# 14 x 7 x 5 values. The kernels assume square filters. The sums may contract a multiply and an add.
define: buffers global=16,8,6 local=8,4,2 abs=1e-5 float[490]:random float[490] float[60]:random
define: size int:14 int:7 int:5
launch: convol_1D_X $buffers int:5 $size
launch: convol_1D_Y $buffers int:4 $size
launch: convol_1D_Z $buffers int:3 $size
launch: convol_2D_XY $buffers int:5 int:5 $size
launch: convol_2D_XZ $buffers int:4 int:4 $size
launch: convol_2D_YZ $buffers int:3 int:3 $size
launch: convol_3D_XYZ $buffers int:3 int:3 int:3 $size
