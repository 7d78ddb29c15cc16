# awk -v unit=NAME [-v raw=1] -f launches.awk REPORT OUR_OUTPUT OUR_STATS IGC_STATS
# One line per launch: the unit, the kernel, our spill bytes, and our instructions and cycles as
# fractions of IGC's ("-" on real hardware, which gives no counts). With raw, each fraction is
# two counts: ours, then IGC's.

FILENAME == ARGV[1] && $1 == "-" && $2 == "name:" { kernel = $3 }
FILENAME == ARGV[1] && $1 == "spill_bytes:" { spill[kernel] = $2 }

FILENAME == ARGV[2] && $1 == "==" { launched[++launches] = $2 }

FILENAME == ARGV[3] || FILENAME == ARGV[4] {
    side = FILENAME == ARGV[3] ? "ours" : "igc"
    if (sub(/^- /, ""))
        entries[side]++
    count[side, entries[side], $1] = $2
}

function ratio(launch, key) {
    if (!entries["ours"])
        return "-"
    if (raw)
        return count["ours", entry[launch], key] " " count["igc", entry[launch], key]
    return sprintf("%.3f", count["ours", entry[launch], key] / count["igc", entry[launch], key])
}

function fail(message) {
    print message >"/dev/stderr"
    exit 1
}

END {
    # The runtime copies images with kernels of its own, whose code is the same in both runs.
    for (i = 1; i <= entries["ours"]; i++)
        if (count["ours", i, "code:"] "" != count["igc", i, "code:"] "")
            entry[++compiled] = i
    if (entries["ours"] != entries["igc"] || (entries["ours"] && compiled != launches))
        fail("the simulator's counts do not match the launches")
    for (i = 1; i <= launches; i++) {
        if (!(launched[i] in spill))
            fail("the report gives no spill_bytes for " launched[i])
        print unit, launched[i], spill[launched[i]], ratio(i, "instructions:"), ratio(i, "cycles:")
    }
}
