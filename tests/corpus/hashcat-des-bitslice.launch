include: hashcat.common
# LM hashes. The first kernel turns 32 first halves into bit slices. The digest has had DES's
# initial permutation.
data: pws @0/260=uint:0 @5464=uchar{3}:text(CAT)
data: parameters @24=uint:32
data: digests=uint[]:0x43d29069,0xea036729,0,0
launch: m03000_tm global=32 uint[32]:random @8=uchar{4}:text(HASH) words=uint[32]
launch: m03000_mxx $search
launch: m03000_sxx $search
