# Eight points in the middle of an 8x8x8 grid, with a metric near the identity and differences of
# the fourth order. Earlier time levels are not read.
define: one double[512]:random(0.9,1.1)
define: small double[512]:random(-0.1,0.1)
define: out double[512]
data: grid=double[20]:0.5 @64=int{24}:8,8,8,0,0,0,8,8,8,8,8,8,3,3,3,5,5,5,3,3,3,5,5,5
data: parameters=double[138]:0.5 @912=int{4}:1,4,1,0
launch: ML_BSSN_CL_RHS1 global=2,2,2 local=1,1,1 abs=1e-12 grid parameters $small $small \
    $small $one $small null null $small null null $small null null $small null null $small null \
    null $small null null $small null null $out $small null null $small null null $small null \
    null $out $out $out $small null null $small null null $small null null $out $out $out $one \
    null null $out $one null null $out $one null null $small null null $small null null $one \
    null null $small null null $one null null $out $out $out $out $out $out $small null null \
    $small null null $small null null $out $out $out $small null null $out
