# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: in image2d(RGBA,FLOAT,30,14):random(0.01,1)
define: out image2d(RGBA,FLOAT,30,14)
define: size int:30 int:14
define: raw image2d(R,FLOAT,30,14):random(0.01,1)
define: plane image2d(R,FLOAT,30,14)
launch: filmic_mask_clipped_pixels $grid abs=1e-5 $in $plane $size float:2 float:1.5 image2d(R,UNSIGNED_INT32,1,1)
launch: init_reconstruct $grid abs=1e-6 $in $raw $out $size
