# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: in image2d(RGBA,FLOAT,30,14):random(0.01,1)
define: out image2d(RGBA,FLOAT,30,14)
define: size int:30 int:14
define: raw image2d(R,FLOAT,30,14):random(0.01,1)
define: plane image2d(R,FLOAT,30,14)
define: images $in $in $raw $out
launch: blendop_Lab $grid abs=1e-4 $images $size int:9 float:1 int2:0,0 int:0
launch: blendop_rgb_hsl $grid abs=1e-5 $images $size int:18 float:1 int2:0,0 int:0
launch: blendop_mask_tone_curve $grid abs=1e-5 $raw $plane $size float:1.5 float:0.2 float:0.9
