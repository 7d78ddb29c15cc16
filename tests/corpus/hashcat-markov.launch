# A character set is 1028 bytes, with its length at 1024. The start needs 64-bit division.
data: roots=uint[771]:random(33,126) @1024/1028=uint:random(5,90)
data: chains=uint[131584]:random(33,126) @1024/1028=uint:random(5,90)
define: tables roots chains ulong:0x123456789abcdef
launch: l_markov global=32 uint[2080] $tables uint:2 uint:1 uint:0x80808080 uint:1 uint:0 ulong:30
launch: r_markov global=32 uint[32] $tables uint:3 uint:0 uint:0 uint:0 ulong:30
launch: C_markov global=32 uint[2080] $tables uint:3 uint:0x80808080 uint:0 uint:1 ulong:30
