# 30 x 14 pixels. The transforms may contract a multiply and an add.
define: grid global=32,16 local=16,4
define: image float4[420]:random
define: size int:30 int:14
launch: dwt_add_img_to_layer $grid $image $image $size
launch: dwt_subtract_layer $grid $image $image $size float:0.5
launch: dwt_hat_transform_row $grid abs=1e-6 float4[420] $image $size int:4
launch: dwt_hat_transform_col $grid abs=1e-6 $image $size int:4 float4[420] float:0.0625
launch: dwt_init_buffer $grid $image $size
