# Builds that make drives: cc -MD, genpipe.mk, the examples, and the helper for bats.
# shellcheck disable=SC2016 # dollars for make

bats_require_minimum_version 1.5.0
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unset MAKEFLAGS MAKELEVEL MFLAGS
    cp "$ROOT"/examples/project/{Makefile,*.cl,*.h,*.bats} .
}

@test "cc -MD names the source and its headers, for make to read" {
    mkdir 'my $dir' out
    mv pixel.h 'my $dir'
    genpipe cc -MD -I 'my $dir' blur.cl -o out/blur.zebin
    [[ $(<out/blur.d) == 'out/blur.zebin: blur.cl'*'my\ $$dir/pixel.h'*$'\n''my\ $$dir/pixel.h:'* ]]
    genpipe cc --emit-llvm square.cl -o 'a b.bc'
    genpipe cc -MD -MP -MFrule 'a b.bc' -o 'a#.zebin'
    [ "$(<rule)" = 'a\#.zebin: a\ b.bc' ]

    cp out/blur.d before
    run -1 genpipe cc -MD blur.cl -o out/blur.zebin
    cmp before out/blur.d
    run -2 genpipe cc -MD square.cl -o -
    run -2 genpipe cc -MD square.cl -o k.d
    run -1 genpipe cc -MD -MF square.cl square.cl -o k.zebin
}

@test "the example project rebuilds only what changed, in both makes" {
    for make in 'make -j2' 'bmake -j2' bmake; do
        read -ra make <<<"$make"
        "${make[@]}" clean
        "${make[@]}"
        genpipe cc -cl-mad-enable square.cl -o - | cmp - square.zebin
        for change in :'' pixel.h:'blur.zebin brighten.zebin' square.cl:square.zebin; do
            # bmake's clock counts whole seconds, and genpipe's own header is a prerequisite.
            touch -d 2000-01-01 ./*.cl ./*.h
            touch -r "$BUILD/libexec/genpipe/extensions.h" -d '1 second' ./*.bc
            touch -r square.bc -d '1 second' ./*.zebin
            stat -c '%y %n' ./*.zebin >before
            [[ -z ${change%:*} ]] || touch "${change%:*}"
            "${make[@]}"
            [ "$(stat -c '%y %n' ./*.zebin | grep -v -x -F -f before | sed 's|.*/||' | xargs)" = "${change#*:}" ]
        done
    done
}

@test "a header that is gone does not stop make" {
    make -s
    sed -i -e '/#include/{r pixel.h' -e 'd;}' blur.cl brighten.cl
    rm pixel.h
    make -s
    run -1 grep pixel.h blur.zebin.d
}

@test "recipes know the stages without PATH, keep the shell's printf, and leave nothing after a failure" {
    genpipe cc --emit-llvm square.cl -o k.bc
    genpipe cc k.bc -o expected
    echo nonsense >bad.bc
    cat >Makefile <<END
include $(genpipe path genpipe.mk)
all: k.zebin piped plain words
piped:
	cat k.bc | s2s | printf | lower | match | emit > \$@
plain:
	lower k.bc -o \$@
words:
	printf '%s+%s' a b > \$@
failed:
	cat bad.bc | s2s | printf | lower | match | emit > \$@
	touch went-on
END
    for make in make 'make -j2' bmake 'bmake -j2'; do
        read -ra make <<<"env PATH=/usr/bin:/bin $make"
        rm -f k.zebin piped plain words
        "${make[@]}"
        cmp k.zebin expected
        cmp piped expected
        [[ -s plain && $(<words) == a+b ]]
        run ! "${make[@]}" failed
        [[ ! -e failed && ! -e went-on ]]
    done
}

@test "GNU make keeps the shell that the Makefile has chosen" {
    printf 'SHELL = /bin/bash\n.SHELLFLAGS = -o pipefail -c\ninclude %s\nall:\n\t@%s\n' \
        "$(genpipe path genpipe.mk)" '[[ $$(type -t emit) == function ]] && ! false | true' >Makefile
    make
}

@test "the example's bats tests pass" {
    run -0 bats kernels.bats
    [ "$(grep -c '^ok' <<<"$output")" -eq 3 ]
}

@test "each assertion of the bats helper can fail, and says why" {
    load "$(genpipe path genpipe.bash)"
    genpipe cc -d dg2 blur.cl -o blur.zebin
    genpipe cc --emit-llvm "$ROOT/tests/kernels/pressure.cl" -o - | emit --simd 8 --vectors 16 >tight.zebin
    read -r _ spiller < <(genpipe report --get spill_bytes tight.zebin | sort -n -r)
    fails() {
        run -1 "${@:2}"
        [[ $output == *"$1"* ]]
    }
    fails 'spill_bytes is' assert_no_spills tight.zebin "$spiller"
    fails 'simd is 8, which is not -ge 16' assert_simd_at_least tight.zebin "$spiller" 16
    fails 'kept is 0' assert_rewrite blur.zebin blur kept
    fails 'load is 3, which is not -eq 2' assert_rewrite blur.zebin blur load 2
    fails 'load is 3' refute_rewrite blur.zebin blur load
    fails "'lod' is neither" refute_rewrite blur.zebin blur lod
    fails "no kernel 'blurr'" assert_no_spills blur.zebin blurr
    fails usage assert_no_spills blur.zebin
    launch='blur global=2 float[]:0,1 out=float[2] int:2'
    assert_simulates blur.zebin "$launch" <<<'out float[0]: 0.25 0.75'
    fails '+out float[0]: 0.25 0.75' assert_simulates blur.zebin "$launch" <<<'out float[0]: 0.25 0.5'
}

@test "the example's own stage changes the code, and the result stays close" {
    cp "$ROOT"/examples/stage/{Makefile,native.c,wave.cl} .
    make -s
    genpipe cc wave.cl -o exact.zebin
    read -r fast _ < <(genpipe report --get instructions wave.zebin)
    read -r exact _ < <(genpipe report --get instructions exact.zebin)
    ((2 * fast < exact))
    launch='wave global=16 abs=0.002 float[16]:random(-3,3)'
    on_pocl genpipe launch wave.cl "$launch" >expected
    on_gpu genpipe launch wave.zebin "$launch" >actual
    same_output expected actual
}

@test "the manual's recipe for GNU parallel compiles a library on other machines" {
    # Each machine is a folder.
    mkdir bin one two
    cat >bin/ssh <<END
#!/bin/sh
machine=\$1
shift
[ "\$1" != -- ] || shift
cd "$PWD/\$machine" && touch used && SHELL=/bin/sh exec sh -c "\$*"
END
    chmod +x bin/ssh
    printf '1/%s\n' one two >machines
    sed -n '/^    .*parallel /,/[^\\]$/p' "$ROOT/docs/make.md" >recipe
    HOME=$PWD PATH=$PWD/bin:$PATH timeout 60 sh -e recipe
    for kernel in blur brighten square; do
        genpipe cc -d dg2 "$kernel.cl" -o - | cmp - "$kernel.zebin"
    done
    [ "$(find one two -type f | paste -s -d ' ')" = 'one/used two/used' ]
}
