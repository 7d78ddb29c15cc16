# -128 announces a wider value. Marking gets only one, because it lists them in any order.
data: raw=char[128]:random(-100,100) @50=char{3}:-128,5,-6 mask=int[128] values=int[128]
launch: mark_exceptions global=128 changes=mask,values raw int:100 int:120 mask values \
    int[1] ==1 int[8]
launch: treat_exceptions global=2 changes=mask,values raw @20=char{7}:-128,0,-128,1,2,3,-4 \
    int:100 mask @80=int{7}:1 int[]:20,50 values
launch: copy_result_int global=128 values int[128]:ramp(-3) int:100 int:110 int[128]
launch: copy_result_float global=128 values int[128]:ramp(-3) int:100 int:110 float[128]
launch: byte_offset_memset global=128 raw mask int[128]:random values int:120 int:100
launch: fill_char_mem global=128 char[128] int:100 char:-7 int:9
launch: fill_int_mem global=128 int[128] int:100 int:-7 int:9
