# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: in image2d(RGBA,FLOAT,30,14):random(0.01,1)
define: out image2d(RGBA,FLOAT,30,14)
define: size int:30 int:14
define: raw image2d(R,FLOAT,30,14):random(0.01,1)
launch: pre_median $grid abs=1e-6 $raw image2d(R,FLOAT,30,14) $size uint:0x94949494 float:0.3 local[640]
launch: color_smoothing $grid abs=1e-6 $in $out $size local[1728]
launch: clip_and_zoom $grid abs=1e-5 $in $out $size int:0 int:0 $size float:0.6
