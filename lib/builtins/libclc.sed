# Turns the text of libclc's nvptx64 build, which holds nothing of NVIDIA's, into SPIR.

# Constant memory is space 2, in types and in mangled names.
s/addrspace(4)/addrspace(2)/g
s/PU3AS4/PU3AS2/g
/^target /d
s/ "target-features"="[^"]*"//

# Module flags would have to agree with those of every user's module.
/^!llvm\./d
/^!opencl\./d
/^!nvvm/d

# Programs may store as one type and load as another.
s/, !tbaa\(\.struct\)\{0,1\} ![0-9]*//g

# In libclc 19 all is linkonce, which llvm-link drops where nothing uses it.
s/^define linkonce_odr /define /
