include: hashcat.common
# Five iterations. Some passwords are longer than a block.
data: pws @256/260=uint:random(7,100) @5716=uint:7
data: parameters @20=uint:4
data: tmps=uint[2368] esalts=uchar[256]:text(NaCl-salt)
data: digests=uint[32] @0=uint{4}:0x5e9b33ea,0xe8648905,0x338ab2cb,0xe9b2e33c
launch: m12000_init $work
launch: m12000_loop $work
launch: m12000_comp $check
