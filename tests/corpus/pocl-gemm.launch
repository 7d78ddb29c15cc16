# Every product is an explicit fma, in a fixed order, so the results are exact.
define: small float[1024]:random float[1024]:random float[1024] uint:32 uint:32 uint:32
launch: myGEMM2 global=32,32 local=16,4 $small
launch: myGEMM4 global=32,8 local=16,4 $small
launch: myGEMM6 global=16,16 local=16,16 float[4096]:random float[4096]:random float[16384] \
    uint:128 uint:128 uint:32
launch: transpose global=32,16 local=8,8 uint:32 uint:16 float[512]:ramp float[512]
