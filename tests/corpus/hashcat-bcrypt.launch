include: hashcat.common
# $2a$04$abcdefghijklmnopqrstuuLVsiOUw/PWXZcbTtyrsLG0YUOh8iHDC with all its 16 rounds, on one group.
define: size global=8 local=8 offset=16
data: salts @0=uint{4}:0x71d79f82,0x18a39259,0xa7a29aab,0xb2dbafc3
data: parameters @20=uint:16
data: tmps=uint[25440] digests=uint[]:0x357ba441,0x6c814586,0x5b79d56f,0xd2db8d23,0,0
launch: m03200_init $work
launch: m03200_loop $work
launch: m03200_comp $check
