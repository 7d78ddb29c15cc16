include: hashcat.common
# Each candidate is joined to four right halves, which bring the padding.
data: pws @4/260=uint:0 @256/260=uint:4
data: combs=uint[260] @0/260=uchar{3}:random(97,122) @3/260=uchar:0x80 @256/260=uint:3 \
    @520=uchar{3}:text(cat)
data: digests=uint[]:0xa8748958,0x26e2c689,0x362418b0,0x653e1e48,0x2457190f,0xc289e01d,0x6cb8b934,0xd0cadc1c
launch: m01400_m04 $search
launch: m01400_s04 $search
