include: hashcat.common
# Big-endian words. The inner candidates supply the first four letters. The block is already padded.
data: pws @0/260=uint:0 @5464=uint:0x63617400 @4/260=uchar:0x80 @60/260=uint:56
data: words=uchar[16]:text(dcbazyxwhsahtsrq)
data: digests=ulong[8] @24=ulong:0xa3de47478cb6aba0 @56=ulong:0x7c8d8b59ae66e6b6
launch: m01700_m04 $search
launch: m01700_m16 $search
launch: m01700_s04 $search
launch: m01700_s08 $search
