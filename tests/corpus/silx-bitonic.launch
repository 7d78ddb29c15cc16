# Each work-item holds eight values.
launch: bsort_all global=64 local=32 float[512]:random local[1024]
launch: bsort_horizontal global=3,16 local=1,16 float[384]:random local[512]
launch: bsort_vertical global=16,3 local=16,1 float[384]:random local[512]
launch: bsort_book global=64 local=32 float[512]:random local[1024]
launch: bsort_file global=64 local=32 float[512]:random local[1024]
