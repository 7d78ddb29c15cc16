# Linear bins from four groups; then asinh bins from one.
define: results hist=int[16] edges=float[17] int:16 int[64] int[1] local[64] changes=hist,edges
launch: histogram global=128 local=32 abs=1e-6 float[1000]:random(-5,5) @40=float:nan int:1000 \
    float:-4 float:4 int:0 $results
launch: histogram global=64 local=64 abs=1e-5 float[300]:random(-50,50) int:300 \
    float:-40 float:45 int:1 $results
