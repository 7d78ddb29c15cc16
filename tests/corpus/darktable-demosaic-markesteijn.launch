# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: size int:30 int:14
launch: markesteijn_initial_copy $grid image2d(R,FLOAT,30,14):random(0.01,1) float[1680] $size int:1 int:2 uchar[36]:1,1,0,1,1,2,2
launch: markesteijn_convert_yuv $grid abs=1e-6 float[1680]:random float[1680] $size int:2
