include: hashcat.common
# $1$saltsalt$tLnYASk68CI/udYxAE7nL. with all its 1000 rounds.
data: pws @256/260=uint:random(7,15) @5716=uint:7
data: salts @0=uchar{9}:text(saltsalt) @512=uint:8
data: parameters @20=uint:1000
data: tmps=uint[128] digests=uint[]:0xf6052393,0x07350ccc,0x17944a43,0x7a8a8cf9
launch: m00500_init $work
launch: m00500_loop $work
launch: m00500_comp $check
