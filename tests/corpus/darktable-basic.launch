# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: size int:30 int:14
define: raw image2d(R,FLOAT,30,14):random(0.01,1)
define: plane image2d(R,FLOAT,30,14)
launch: rawprepare_1f $grid ulp=5 image2d(R,UNSIGNED_INT16,32,16):random $plane $size int:1 int:2 float[4]:ramp(60,1) float[4]:ramp(900,7) int:1 int:0
launch: invert_1f $grid $raw $plane $size float[4]:ramp(0.6,0.1) uint:0x94949494 int:1 int:0
launch: whitebalance_1f $grid $raw $plane $size float[4]:ramp(1,0.3) uint:0x94949494 int:0 int:1 uchar[36]
