include: hashcat.common
# The inner candidates supply the first four letters. The block is already padded.
data: pws @0/260=uint:0 @7/260=uchar:0x80 @56/260=uint:56
data: words=uchar[16]:text(abcdwxyzhashqrst)
data: digests=uint[]:0xb9702086,0x19b721da,0xcb16887c,0xe54207c9
launch: m00000_m04 $search
launch: m00000_m08 $search
launch: m00000_m16 $search
launch: m00000_s04 $search
launch: m00000_s08 $search
launch: m00000_s16 $search
