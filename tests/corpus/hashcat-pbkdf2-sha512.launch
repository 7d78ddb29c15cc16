include: hashcat.common
# Five iterations. Some passwords are longer than a block.
data: pws @256/260=uint:random(7,160) @5716=uint:7
data: parameters @20=uint:4
data: tmps=ulong[1536] esalts=uchar[256]:text(NaCl-salt)
data: digests=ulong[16] @0=ulong{2}:0x5745dde83489b085,0xe61779ca5f13ce51
launch: m07100_init $work
launch: m07100_loop $work
launch: m07100_comp $check
