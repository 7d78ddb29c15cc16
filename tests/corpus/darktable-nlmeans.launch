# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: in image2d(RGBA,FLOAT,30,14):random(0.01,1)
define: size int:30 int:14
launch: nlmeans_dist $grid abs=1e-5 $in float[420] $size int2:2,-1 float:1 float:0.5
launch: nlmeans_accu $grid abs=1e-5 $in float4[420]:random float[420]:random $size int2:2,-1
