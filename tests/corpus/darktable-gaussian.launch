# 30 x 14 pixels.
define: grid global=32,16 local=16,4
define: size int:30 int:14
launch: gaussian_transpose_4c global=32,16 local=8,8 float4[420]:random float4[420] $size int:8 local[1152]
launch: gaussian_column_1c global=32 abs=1e-5 float[420]:random float[420] $size float:0.3 float:0.1 float:0.2 float:-0.05 float:-0.6 float:0.1 float:0.5 float:0.5 float:1 float:-1
