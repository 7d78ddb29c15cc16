# For tests whose kernels are in k.cl, with launches that state their results (`load sources`).

# runs [STAGE...]: compiles k.cl to k.zebin, with its own options, and launches its kernels. What
# they print goes to the file `printed`.
runs() {
    (($#)) || set -- "${STAGES[@]}"
    KERNELS=$PWD front_end k.cl | through "$@" >k.zebin &&
        on_gpu "$BUILD/tests/launch" --script k.cl k.zebin >printed
}

# missed ID LINE WHY: the report of k.zebin has that entry.
missed() {
    genpipe report k.zebin | grep -q "{id: $1, at: '[^']*k.cl:$2', why: .*$3" ||
        { genpipe report k.zebin && return 1; }
}
