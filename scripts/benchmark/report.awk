# awk -v folder=DIR -v is_whole=0|1 -f report.awk -f chart.awk measures.tsv goals.tsv FIGURES
# Prints the benchmark's tables, and writes DIR/bench.yaml and DIR/bench.svg. A table is a measure,
# on one device if its devices are apart. Only a whole run is judged; it fails if it misses a
# required goal.

FILENAME == ARGV[1] && FNR > 1 {
    split($0, field, "\t")
    measures[++measure_count] = $1
    kind[$1] = $2; is_apart[$1] = $3 == "apart"
    our_label[$1] = $4; their_label[$1] = $5; title[$1] = field[6]
}

FILENAME == ARGV[2] && FNR > 1 {
    goal_measure[++goal_count] = $1
    goal_statistic[goal_count] = $2; required[goal_count] = $3; aim[goal_count] = $4
}

FILENAME == ARGV[3] {
    table = $1 (is_apart[$1] ? " " $2 : "")
    if (!(table in rows)) {
        tables[$1, ++table_count[$1]] = table
        measure_of[table] = $1
        table_device[table] = is_apart[$1] ? $2 : ""
    }
    row = ++rows[table]
    device[table, row] = $2; input[table, row] = $3; ours[table, row] = $4; theirs[table, row] = $5
    if (has_ratio($1))
        ratio[table, row] = kind[$1] == "speedup" ? $5 / $4 : $4 / $5
}

function has_ratio(measure) {
    return kind[measure] == "speedup" || kind[measure] == "fraction"
}

function is_better(measure, a, b) {
    return kind[measure] == "speedup" ? a + 0 > b + 0 : a + 0 < b + 0
}

function heading(table) {
    return title[measure_of[table]] (table_device[table] ? " on " table_device[table] : "")
}

function set(table, name, value) {
    statistic[table, name] = value
    statistic_names[table] = statistic_names[table] " " name
}

# Sets rank[table, 1...] to its rows, from the best to the worst.
function sort_rows(table,    i, j) {
    for (i = 1; i <= rows[table]; i++) {
        for (j = i; j > 1 && is_better(measure_of[table], ratio[table, i], ratio[table, rank[table, j - 1]]); j--)
            rank[table, j] = rank[table, j - 1]
        rank[table, j] = i
    }
}

function summarise_ratios(table,    i, n, our_logs, their_logs, logs) {
    n = rows[table]
    for (i = 1; i <= n; i++) {
        our_logs += log(ours[table, i]); their_logs += log(theirs[table, i])
        logs += log(ratio[table, i])
    }
    sort_rows(table)
    set(table, our_label[measure_of[table]], exp(our_logs / n))
    set(table, their_label[measure_of[table]], exp(their_logs / n))
    set(table, "mean", exp(logs / n))
    set(table, "best", ratio[table, rank[table, 1]])
    set(table, "median", sqrt(ratio[table, rank[table, int((n + 1) / 2)]] * ratio[table, rank[table, int(n / 2) + 1]]))
    set(table, "worst", ratio[table, rank[table, n]])
}

function summarise_counts(table,    i, our_sum, their_sum, only_ours) {
    for (i = 1; i <= rows[table]; i++) {
        our_sum += ours[table, i]; their_sum += theirs[table, i]
        only_ours += ours[table, i] && !theirs[table, i]
    }
    set(table, "genpipe", our_sum)
    set(table, "igc", their_sum)
    set(table, "more_than_igc", our_sum - their_sum)
    set(table, "only_ours", only_ours)
}

function short(number) {
    return sprintf(number >= 1000 ? "%.0f" : "%.4g", number)
}

function write_table(table,    measure, i, names, count, line, text) {
    measure = measure_of[table]
    printf "\n%-62s %11s %11s %8s\n", heading(table), our_label[measure],
           kind[measure] == "none" ? "" : their_label[measure], has_ratio(measure) ? kind[measure] : ""
    printf "- measure: %s\n  title: \"%s\"\n  inputs:\n", measure, heading(table) >yaml
    for (i = 1; i <= rows[table]; i++) {
        text = has_ratio(measure) ? sprintf("%.3f", ratio[table, i]) : ""
        printf "  %-60s %11s %11s %8s\n", input[table, i], ours[table, i], theirs[table, i], text
        line = our_label[measure] ": " ours[table, i]
        if (kind[measure] != "none")
            line = line ", " their_label[measure] ": " theirs[table, i]
        if (text)
            line = line ", " kind[measure] ": " text
        printf "  - {name: \"%s\", device: \"%s\", %s}\n", input[table, i], device[table, i], line >yaml
    }
    count = split(statistic_names[table], names, " ")
    line = ""
    for (i = 1; i <= count; i++)
        line = line (i > 1 ? ", " : "") names[i] ": " short(statistic[table, names[i]])
    if (count) {
        print "  " rows[table] " inputs; " line
        print "  summary: {" line "}" >yaml
    }
}

function holds(measure, value, limit) {
    return !is_better(measure, limit, value)
}

function verdict(measure, value, limit) {
    return limit == "-" ? "" : limit (holds(measure, value, limit) ? " holds" : " MISSED")
}

function yaml_verdict(name, measure, value, limit) {
    if (limit == "-")
        return ""
    return ", " name ": " limit ", " name "_holds: " (holds(measure, value, limit) ? "true" : "false")
}

function judge(goal, table,    measure, value) {
    measure = measure_of[table]
    value = statistic[table, goal_statistic[goal]]
    printf "  %-60s %7s  %-12s %s\n", heading(table) ": " goal_statistic[goal], short(value),
           verdict(measure, value, required[goal]), verdict(measure, value, aim[goal])
    printf "- {measure: %s, %sstatistic: %s, value: %s%s%s}\n", measure,
           table_device[table] ? "device: \"" table_device[table] "\", " : "", goal_statistic[goal],
           short(value), yaml_verdict("required", measure, value, required[goal]),
           yaml_verdict("aim", measure, value, aim[goal]) >yaml
    missed += required[goal] != "-" && !holds(measure, value, required[goal])
}

END {
    yaml = folder "/bench.yaml"
    print "tables:" >yaml
    for (m = 1; m <= measure_count; m++)
        for (t = 1; t <= table_count[measures[m]]; t++) {
            table = tables[measures[m], t]
            if (has_ratio(measures[m])) {
                summarise_ratios(table)
                charted[++chart_count] = table
            } else if (kind[measures[m]] == "count") {
                summarise_counts(table)
            }
            write_table(table)
        }
    for (goal = 1; is_whole && goal <= goal_count; goal++)
        for (t = 1; t <= table_count[goal_measure[goal]]; t++) {
            if (!judged++) {
                printf "\n%-62s %7s  %-12s %s\n", "Goals", "value", "required", "aim"
                print "goals:" >yaml
            }
            judge(goal, tables[goal_measure[goal], t])
        }
    write_chart(folder "/bench.svg")
    exit missed > 0
}
