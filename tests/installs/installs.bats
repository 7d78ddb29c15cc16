# `make test-installs`: builds the last commit three times, as users would. Between them the builds
# cover both makes, both compilers, both LLVMs and both ways to link.
# They do not optimise, which would take several times as long.

bats_require_minimum_version 1.5.0
load ../helpers
load ../guides

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unset MAKEFLAGS MAKELEVEL MFLAGS
    export -n BUILD
    # The PATH of a user: without our build, and without the inner parts of bats.
    PATH=$(tr : '\n' <<<"$PATH" | grep -v -x -F -e "$BUILD/bin" -e "$BATS_LIBEXEC" | paste -s -d :)
    STRICT=(-s -j "$(nproc)" CFLAGS=-O0 WARNINGS='-Wall -Wextra -Werror')
}

unpack_tarball() {
    make -s -C "$ROOT" dist BUILD="$PWD"
    tar -x -f genpipe-*.tar.gz
    mv genpipe-*/ source
}

# works PREFIX: with nothing but what is installed there.
works() {
    [ ! -e source ]
    PATH=$1/bin:$PATH
    [ "$(genpipe path genpipe.mk)" = "$1/share/genpipe/genpipe.mk" ]
    cp -R "$1/share/doc/genpipe/examples" .
    make -s -C examples/project test
    MANPATH=$1/share/man man -w genpipe-cc
    cc -DCL_TARGET_OPENCL_VERSION=300 examples/saxpy.c -lOpenCL -o saxpy
    genpipe cc -g examples/saxpy.cl -o saxpy.zebin
    genpipe sim -- ./saxpy saxpy.zebin
    genpipe report --html saxpy.zebin | grep -q '<svg'
    for kernels in atomics clang_math floats flow integers library memory work_items; do
        on_pocl genpipe launch --options "-w -I $ROOT/tests/kernels" "$ROOT/tests/kernels/$kernels.cl" >expected
        with_ours genpipe launch --options "-w -I $ROOT/tests/kernels" "$ROOT/tests/kernels/$kernels.cl" >actual
        same_output expected actual
    done
}

@test "a clone installs with GNU make, gcc and LLVM 22, and the guides work in it" {
    git clone -q "file://$ROOT" source
    make -C source "${STRICT[@]}" CC=gcc CXX=g++ install PREFIX="$PWD/prefix"
    mkdir empty
    (cd empty && PATH=$OLDPWD/prefix/bin:$PATH follow "$ROOT/docs/architecture.md") >printed
    shows "$ROOT/docs/architecture.md" printed
    for guide in "$ROOT"/docs/adding-a-{rewrite,device}.md; do
        (cd source && follow "$guide") >printed || { cat printed && false; }
        shows "$guide" printed
    done
    rm -r source
    works "$PWD/prefix"
}

@test "the tarball installs with bmake, clang and LLVM 19" {
    libclc=$("$ROOT/scripts/unpack" "$BUILD" libclc-19 ./usr/lib/clc/nvptx64--.bc)
    unpack_tarball
    (cd source && bmake "${STRICT[@]}" CC=clang-19 CXX=clang++-19 LLVM=/usr/lib/llvm-19 \
        LIBCLC="$libclc/usr/lib/clc/nvptx64--.bc" install PREFIX="$OLDPWD/prefix")
    rm -r source
    works "$PWD/prefix"
}

@test "the Debian package, with the shared LLVM, installs, works and goes again" {
    unpack_tarball
    make -C source "${STRICT[@]}" LLVM_LINK=shared deb
    mv source/build/genpipe_*.deb genpipe.deb
    rm -r source
    [[ $(dpkg-deb --field genpipe.deb Depends) == *libllvm22*clang-22* ]]
    [[ $(dpkg-deb --field genpipe.deb Depends) != *libigc* ]]
    apt-get install --simulate ./genpipe.deb

    # In a root of its own, which holds none of the dependencies.
    mkdir -p root/var/lib/dpkg
    in_root() { PATH=$PATH:/usr/sbin dpkg --root "$PWD/root" --log "$PWD/log" --force-depends,not-root "$@"; }
    in_root --install genpipe.deb
    works "$PWD/root/usr"
    in_root --purge genpipe
    [ ! -e root/usr ]
}
