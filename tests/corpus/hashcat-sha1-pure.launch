include: hashcat.common
# Big-endian words. The inner candidates supply the first four letters. Lengths differ by lane.
data: pws @0/260=uint:0 @256/260=uint:random(5,150) @5464=uint:0x63617400 @5716=uint:7
data: words=uchar[16]:text(dcbazyxwhsahtsrq)
data: digests=uint[]:0xb89eaac7,0xe6141734,0x1b710b72,0x7768294d,0x0e6a277b
launch: m00100_mxx $search
launch: m00100_sxx $search
