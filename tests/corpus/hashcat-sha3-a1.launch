include: hashcat.common
# Each candidate is joined to four right halves, which bring the padding.
data: pws @4/260=uint:0 @256/260=uint:4
data: combs=uint[260] @0/260=uchar{3}:random(97,122) @3/260=uchar:6 @256/260=uint:3 \
    @520=uchar{3}:text(cat)
data: digests=uint[50] @16=uint{4}:0xc342b05a,0xb0766b91,0x2ee628b8,0xbd6c63af
launch: m17400_m04 $search
launch: m17400_s04 $search
