# The benchmark's chart, from the tables of report.awk: a row for each, with a dot for each input on
# one logarithmic axis of ours over theirs.

BEGIN {
    WIDTH = 1000; LEFT = 380; RIGHT = 900; TOP = 64; ROW = 28
    LEAST = 1 / 64; MOST = 32
}

function x_of(fraction) {
    fraction = fraction < LEAST ? LEAST : fraction > MOST ? MOST : fraction
    return LEFT + (RIGHT - LEFT) * log(fraction / LEAST) / log(MOST / LEAST)
}

function as_fraction(table, value) {
    return kind[measure_of[table]] == "speedup" ? 1 / value : value
}

function draw_text(x, y, anchor, text) {
    printf "<text x='%.1f' y='%d' text-anchor='%s'>%s</text>\n", x, y, anchor, text >svg
}

function draw_upright(x, top, bottom, colour, width) {
    printf "<path d='M%.1f %dV%d' stroke='%s' stroke-width='%d'/>\n", x, top, bottom, colour, width >svg
}

function draw_row(table, y,    i, mean) {
    draw_text(LEFT - 12, y + 4, "end", heading(table))
    for (i = 1; i <= rows[table]; i++)
        printf "<circle cx='%.1f' cy='%d' r='3' fill='#2a6fb0' fill-opacity='.45'><title>%s: %.2f</title></circle>\n",
               x_of(as_fraction(table, ratio[table, i])), y + i * 5 % 13 - 6, input[table, i],
               ratio[table, i] >svg
    mean = statistic[table, "mean"]
    draw_upright(x_of(as_fraction(table, mean)), y - 11, y + 11, "#c8421e", 3)
    draw_text(RIGHT + 12, y + 4, "start",
              sprintf(kind[measure_of[table]] == "speedup" ? "%.1fx as fast" : "%.2f", mean))
}

function write_chart(path,    bottom, tick, i) {
    svg = path
    bottom = TOP + ROW * chart_count
    printf "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='13'>\n",
           WIDTH, bottom + 12 >svg
    print "<rect width='100%' height='100%' fill='white'/>" >svg
    draw_text(WIDTH / 2, 22, "middle", "genpipe as a fraction of IGC (for growth, of the smaller kernel): " \
              "left is better. Dots are inputs; bars are geometric means.")
    for (tick = LEAST; tick <= MOST; tick *= 2) {
        draw_upright(x_of(tick), TOP - 4, bottom, tick == 1 ? "#222" : "#ddd", 1)
        draw_text(x_of(tick), TOP - 10, "middle", tick < 1 ? "1/" 1 / tick : tick)
    }
    for (i = 1; i <= chart_count; i++)
        draw_row(charted[i], TOP + ROW * (i - 0.5))
    print "</svg>" >svg
}
