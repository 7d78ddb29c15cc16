launch: max_min_reduction_stage1 global=512 local=64 float[2000]:random parts=float2[8] int:2000 \
    local[512]
launch: max_min_reduction_stage2 global=8 local=8 parts float2[1] local[64]
launch: max_min_serial float[200]:random uint:200 float2[1]
