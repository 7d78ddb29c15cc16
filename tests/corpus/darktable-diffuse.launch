# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: in image2d(RGBA,FLOAT,30,14):random(0.01,1)
define: out image2d(RGBA,FLOAT,30,14)
define: size int:30 int:14
launch: diffuse_pde $grid abs=1e-4 $in $in image2d(R,UNSIGNED_INT8,30,14):1,1,0 int:1 $out $size float4:1,2,0.5,1 int4:0,1,2,1 float:1 float:0.5 float:1 int:1 float4:0.1,-0.1,0.2,0.05 float:1
launch: build_mask $grid $in image2d(R,UNSIGNED_INT8,30,14) float:0.8 $size
