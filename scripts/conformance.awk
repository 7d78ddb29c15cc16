# Judges the logs of scripts/conformance. Each input line is a test file;
# the variables `compilers`, `title`, `logs` and `exceptions` come from that script.

function record(compiler, file, subtest, outcome,    key) {
    key = file ": " subtest
    if (!(key in file_of)) {
        file_of[key] = file
        keys[++key_count] = key
    }
    result[compiler, key] = outcome
}

# A file that stops early, or has no subtest, gets one more entry for the file as a whole.
function read_log(compiler, file,    path, line, part, seen, subtests, verdict, cause, name, status) {
    path = logs "/" compiler "/" file ".log"
    while ((getline line <path) > 0) {
        if (line ~ /^PIGLIT: \{"subtest"/) {
            name = line
            gsub(/^PIGLIT: \{"subtest": \{"|" : "[a-z]+"\}\}$/, "", name)
            sub(/^.*" : "/, "", line)
            sub(/".*/, "", line)
            record(compiler, file, seen[name]++ ? name " #" seen[name] : name, line)
            subtests++
        } else if (line ~ /^PIGLIT: \{"result"/) {
            split(line, part, "\"")
            verdict = part[4]
        } else if (line ~ /error: / && !cause) {
            cause = line
        } else if (line ~ /^exit status: /) {
            status = substr(line, 14) + 0
        }
    }
    close(path)
    if (!verdict || (status && verdict != "fail"))
        record(compiler, file, "(whole file)", status == 124 ? "timeout" : "stopped")
    else if (!subtests)
        record(compiler, file, "(whole file)", verdict)
    cause_of[compiler, file] = cause
}

function outcome(compiler, key) {
    return (compiler, key) in result ? result[compiler, key] : "absent"
}

# Why it is acceptable that a subtest does not pass, or "" if it is not.
function excuse(compiler, key) {
    if (outcome("igc", key) == "pass")
        return ""
    return key in excepted ? "listed exception" : outcome(compiler, key) == "skip" ? "skipped" : ""
}

function judge(compiler, key,    row, file) {
    file = file_of[key]
    if (outcome(compiler, key) == "absent" && (compiler == "igc" || outcome("igc", key) != "pass"))
        return
    row = outcome(compiler, key) == "pass" ? "pass" : excuse(compiler, key)
    count[compiler, row ? row : "FAIL"]++
    if (row)
        return
    failed = 1
    print compiler " " outcome(compiler, key) ": " key
    if (cause_of[compiler, file])
        print "    " cause_of[compiler, file]
    cause_of[compiler, file] = ""
}

BEGIN {
    compiler_count = split(compilers, compiler_list, " ")
    while ((getline <exceptions) > 0)
        if (!/^#/)
            excepted[$1 ": " $2]
}

{
    for (c = 1; c <= compiler_count; c++)
        read_log(compiler_list[c], $1)
}

END {
    for (c = 1; c <= compiler_count; c++)
        for (k = 1; k <= key_count; k++)
            judge(compiler_list[c], keys[k])
    row_count = split("pass,skipped,listed exception,FAIL", rows, ",")
    printf "\n%s\n%-24s", title, NR " files"
    for (c = 1; c <= compiler_count; c++)
        printf "%9s", compiler_list[c]
    for (r = 1; r <= row_count; r++) {
        printf "\n%-24s", rows[r]
        for (c = 1; c <= compiler_count; c++)
            printf "%9d", count[compiler_list[c], rows[r]]
    }
    print "\n\nThe logs are in " logs "\n"
    exit failed
}
