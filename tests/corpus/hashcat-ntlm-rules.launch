include: hashcat.common
# A rule is 128 bytes of commands: a letter and two operands in each word. Rule 2 purges "-",
# lowers the case, reverses, rotates left, overwrites, inserts, deletes and appends.
data: pws @5460=uchar{7}:text(A-CHSxA)
data: rules=uchar[512] @0=uchar{1}:text(u) @4=uchar{1}:text(d) @8=uchar{3}:text(sAb) \
    @128=uchar{1}:text(f) @132=uchar{2}:text(^!) @136=uchar{1}:text(t) \
    @256=uchar{2}:text(@-) @260=uchar{1}:text(l) @264=uchar{1}:text(r) @268=uchar{1}:text({) \
    @272=uchar{3}:111,0,104 @276=uchar{3}:105,1,97 @280=uchar{2}:68,6 @284=uchar{2}:text($t) \
    @384=uchar{1}:text(q) @388=uchar{1}:text(E)
data: digests=uint[]:0xc76b96b3,0xcddb5de6,0xf27d3278,0x1aebe0f1
launch: m01000_m04 $search
launch: m01000_s04 $search
