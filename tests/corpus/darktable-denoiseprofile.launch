# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: in image2d(RGBA,FLOAT,30,14):random(0.01,1)
define: out image2d(RGBA,FLOAT,30,14)
define: size int:30 int:14
launch: denoiseprofile_precondition $grid rel=1e-5 $in $out $size float4:0.1,0.2,0.3,1 float4:0.5,0.25,1,1
launch: denoiseprofile_dist $grid abs=1e-6 $in float[420] $size int2:2,-1
