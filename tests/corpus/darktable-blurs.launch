# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: in image2d(RGBA,FLOAT,30,14):random(0.01,1)
define: out image2d(RGBA,FLOAT,30,14)
define: size int:30 int:14
launch: convolve $grid abs=1e-5 $in image2d(R,FLOAT,5,5):random(0,0.1) $out $size int:2
