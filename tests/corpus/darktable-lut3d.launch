# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: in image2d(RGBA,FLOAT,30,14):random(0.01,1)
define: out image2d(RGBA,FLOAT,30,14)
define: size int:30 int:14
launch: lut3d_tetrahedral $grid abs=1e-5 $in $out $size float[800]:random int:5
launch: lut3d_trilinear $grid abs=1e-5 $in $out $size float[800]:random int:5
