# The last argument holds the steps in time and space, then the allocated and the used sizes.
launch: scalarwave global=8,8,8 local=8,4,2 abs=1e-13 double[512] double[512]:random \
    double[512]:random double[7]:0.1,0.5,0.3,0.7,0,0,0 @32=int{6}:8,8,8,7,8,6
