# 12 projections of 40 bins. Positions are multiples of 1/8, so that contraction cannot move one
# across the edge of the sinogram.
launch: backproj_cpu_kernel global=16,16 local=16,16 abs=1e-5 int:12 int:40 float:16 float[1024] \
    float[480]:random float:0 float:0 float[12]:ramp(-0.75,0.125) float[12]:ramp(1,-0.125) \
    float[12]:19.5 local[1024]
