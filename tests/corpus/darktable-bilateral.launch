# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: in image2d(RGBA,FLOAT,30,14):random(0.01,1)
define: out image2d(RGBA,FLOAT,30,14)
define: size int:30 int:14
launch: slice $grid abs=1e-3 $in $out float[200]:random $size int:8 int:5 int:5 float:4 float:0.25 float:-1
launch: blur_line global=8,5 abs=1e-6 float[200]:random float[200] int:1 int:8 int:40 int:8 int:5 int:5
