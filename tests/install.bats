# Installing, and the habits that every command shares. tests/installs has the slow rest.

bats_require_minimum_version 1.5.0
load helpers
load guides

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mapfile -t COMMANDS < <(genpipe --help | awk '/^  [a-z]/ { print $1 }')
    [ "${#COMMANDS[@]}" -ge 15 ]
}

@test "install and uninstall honour DESTDIR and PREFIX, and leave others' files" {
    prefix="$PWD/a stage/opt/gp"
    mkdir -p "$prefix/bin" "$prefix/share/man/man1"
    touch "$prefix/bin/other" "$prefix/share/man/man1/other.1"
    # -o: a test must not rebuild the tree under the others.
    run_make() { MAKEFLAGS='' make -s -C "$ROOT" -o all "$1" BUILD="$BUILD" DESTDIR="$PWD/a stage" PREFIX=/opt/gp; }
    (umask 077 && run_make install)
    [ "$("$prefix/bin/genpipe" path genpipe.mk)" = "$prefix/share/genpipe/genpipe.mk" ]
    [ -z "$(find "$prefix" ! -perm -o=r)" ]
    MANPATH=$prefix/share/man man -w genpipe genpipe-cc
    [ -s "$prefix/share/bash-completion/completions/genpipe" ]
    grep -q 'MIT License' "$prefix/share/doc/genpipe/LICENSE"
    grep -q libclc "$prefix/share/doc/genpipe/NOTICE"
    run_make uninstall
    [ "$(find "$prefix" ! -type d -printf '%f\n' | sort | xargs)" = 'other other.1' ]
}

@test "every command has --help and --version, and reports a full disk" {
    version=$(genpipe --version)
    [[ $version =~ ^genpipe\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    for command in "${COMMANDS[@]}"; do
        [ "$(genpipe "$command" --version)" = "$version" ]
        [[ $(genpipe "$command" --help) == usage:*"genpipe $command"* ]]
        run -2 genpipe "$command" --nonsense
        run -1 sh -c "genpipe $command --help >/dev/full"
    done
}

@test "every command has a well-formed man page with all its options" {
    pages=$BUILD/share/man/man1
    mandoc -T lint -W warning "$pages"/*.1
    for command in "${COMMANDS[@]}"; do
        grep -q "genpipe..$command (1)" "$pages/genpipe.1"
        mandoc -T ascii -O width=200 "$pages/genpipe-$command.1" | sed 's/.\x08//g' >page
        for option in $(genpipe "$command" --help | grep -o -E -- ' --[a-z-]+'); do
            grep -q -e "$option" page
        done
    done
}

@test "bash completes commands, options, devices and rewrites" {
    # shellcheck source=share/completion.bash
    source "$ROOT/share/completion.bash"
    offers() {
        COMP_WORDS=(genpipe "$@") COMP_CWORD=$#
        _genpipe genpipe "${*: -1}" "${COMP_WORDS[$# - 1]}"
        echo "${COMPREPLY[*]}"
    }
    [ "$(offers re)" = report ]
    [ "$(offers report --s)" = --summary ]
    [ "$(offers cc -M)" = '-MD -MF' ]
    [ "$(offers emit --o)" = --output ]
    [ "$(offers sim -d tg)" = 'tgllp tgl' ]
    [ "$(offers cc --disable = mad,bf)" = mad,bfn ]
    [ "$(offers path genpipe.m)" = genpipe.mk ]
    [ "$(offers cc sax)" = '' ] # which leaves it to bash, for file names
}

@test "cc writes assembly to a terminal, but no binary" {
    on_terminal() { timeout 20 script -q -e -c "genpipe cc $* '$ROOT/examples/saxpy.cl' -o -" typescript; }
    run -2 on_terminal
    [[ $output == *'will not write a binary to a terminal'* ]]
    run -2 on_terminal --emit-llvm
    run -0 on_terminal -S
    [[ $output == *'// kernel saxpy'* ]]
}

@test "the architecture page's commands run" {
    follow "$ROOT/docs/architecture.md" >printed
    grep -q -x 'y float\[0\]: 12 14 16 18' printed
}
