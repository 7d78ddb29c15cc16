# Explicit-SIMD modules, for tests/explicit.bats and scripts/bench-explicit. A module's source is
# C++ on genx.h, or IR with the shorthands of module.awk. Both compilers get one LLVM 14 bitcode.

EXPLICIT=$ROOT/tests/explicit

# make_module SOURCE STEM: writes STEM.bc, and its text as STEM.ir.
make_module() {
    local ir=$1
    if [[ $1 == *.cpp ]]; then
        ir=$2.clang
        clang-14 -target spir64 -std=c++17 -O2 -fno-vectorize -fno-slp-vectorize -fno-exceptions \
            -Xclang -disable-noundef-analysis -ffp-contract=fast \
            -Wall -Wno-uninitialized -Werror -I "$EXPLICIT" -S -emit-llvm \
            "$1" -o "$ir" || return
    fi
    awk -f "$EXPLICIT/module.awk" "$1" "$ir" >"$2.ir" && llvm-as-14 "$2.ir" -o "$2.bc"
}

# igc_compile BITCODE ZEBIN
igc_compile() {
    ocloc compile -q -device "$(ocloc_device)" --format zebin -llvm_input -options -vc-codegen \
        -file "$1" -out_dir "$(dirname "$2")" -output "${2##*/}" -output_no_suffix
}

# suits_device FILE: it has no "devices:" line, or one that names the generation.
suits_device() {
    ! grep -q '^\(//\|;\) devices:' "$1" || grep -q "^\(//\|;\) devices:.* $(generation)" "$1"
}

# source_of STEM
source_of() {
    if [[ -e $1.cpp ]]; then echo "$1.cpp"; else echo "$1.ll"; fi
}

realistic_kernels() {
    basename -s .cl "$EXPLICIT"/kernels/*.cl
}
