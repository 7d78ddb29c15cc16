/* The reports as one page that needs no other file. Its style and script are in share/. */
#include "lib/file.h"
#include "lib/process.h"
#include "lib/source.h"
#include "lib/stages.h"
#include "tools/genpipe/reports.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum { CONTEXT_LINES = 3 };

/* A line of emit's listing. */
typedef struct {
    enum { LINE_PLACE, LINE_INSTRUCTION, LINE_LABEL } kind;
    const char *text;
    unsigned long number; /* of a source line, or of live registers */
    const char *path;
} ListingLine;

typedef struct {
    char *text;
    LIST(ListingLine) lines;
    unsigned long room, peak, instructions;
} Listing;

/* Something to show at a source line: a remark, or else instructions. */
typedef struct {
    char *path;
    unsigned long line, instructions;
    const char *quoted;
    const Remark *remark;
} Mark;

typedef LIST(Mark) Marks;

static FILE *page;

static void put_span(Span text)
{
    for (const uint8_t *c = text.data; c < text.data + text.size; c++)
        if (strchr("&<>\"'", *c) || (iscntrl(*c) && *c != '\t'))
            fprintf(page, "&#%u;", iscntrl(*c) ? ' ' : *c);
        else
            fputc(*c, page);
}

/* Writes the markup, with a text in place of each %s and an unsigned long in place of each %u. */
static void put(const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (; *markup; markup++)
        if (*markup != '%') {
            fputc(*markup, page);
        } else if (*++markup == 'u') {
            fprintf(page, "%lu", va_arg(arguments, unsigned long));
        } else {
            const char *text = va_arg(arguments, const char *);
            put_span((Span){(const uint8_t *)text, strlen(text)});
        }
    va_end(arguments);
}

static void put_installed(const char *element, const char *relative)
{
    char *path = installed_path(relative);
    Bytes text = read_file(path);
    fprintf(page, "<%s>\n%.*s</%s>\n", element, (int)text.count, text.items, element);
    free(text.items);
    free(path);
}

/* The colon of the first ":NUMBER" that `after` follows, or NULL. */
static char *find_line_number(const char *text, char after)
{
    char *colon = strchr(text, ':');
    while (colon && (!isdigit((unsigned char)colon[1]) ||
                     colon[1 + strspn(colon + 1, "0123456789")] != after))
        colon = strchr(colon + 1, ':');
    return colon;
}

static Listing read_listing(const char *text)
{
    static const char room[] = "// room for ";
    Listing listing = {.text = format_text("%s", text ? text : "")};
    for (char *rest = listing.text, *line, *end; (line = strsep(&rest, "\n"));) {
        char *colon = strncmp(line, "// ", 3) ? NULL : find_line_number(line, ':');
        if (colon) {
            unsigned long number = strtoul(colon + 1, &end, 10);
            *colon = '\0';
            PUSH(listing.lines,
                 (ListingLine){LINE_PLACE, end + strspn(end, ": "), number, line + 3});
        } else if (!strncmp(line, room, strlen(room))) {
            listing.room = strtoul(line + strlen(room), NULL, 10);
        } else if (!strncmp(line, "/*", 2)) {
            unsigned long live = strtoul(line + 2, &end, 10);
            PUSH(listing.lines, (ListingLine){LINE_INSTRUCTION, end + strnlen(end, 4), live, NULL});
            listing.peak = MAX(listing.peak, live);
            listing.instructions++;
        } else if (*line == 'L') {
            PUSH(listing.lines, (ListingLine){LINE_LABEL, line, 0, NULL});
        }
    }
    return listing;
}

static void put_plot(const Listing *listing)
{
    unsigned long top = MAX(MAX(listing->peak, listing->room), 1), x = 0, last = 0;
    put("<figure><figcaption>Registers that vector values need, at each instruction: at most "
        "<b>%u</b>. Above the dashed line, at %u, they spill.</figcaption>\n"
        "<svg role=img aria-label='Register pressure' viewBox='0 0 %u %u' preserveAspectRatio=none>"
        "<path class=pressure d='M0 %u",
        listing->peak, listing->room, listing->instructions, top, top);
    FOR_EACH (line, listing->lines) {
        if (line->kind != LINE_INSTRUCTION)
            continue;
        if (line->number != last)
            put("H%uV%u", x, top - line->number);
        last = line->number;
        x++;
    }
    put("H%uV%uZ'/><path class=room d='M0 %uH%u'/><path class=cursor /></svg></figure>\n", x, top,
        top - listing->room, x);
}

static void put_assembly(const Listing *listing)
{
    put("<div class=assembly><div>");
    FOR_EACH (line, listing->lines)
        if (line->kind == LINE_PLACE)
            put("</div>\n<div data-at='%s:%u'><small>%s:%u</small>", line->path, line->number,
                line->path, line->number);
        else if (line->kind == LINE_LABEL)
            put("<label>%s</label>", line->text);
        else
            put("<p%s><i>%u</i>%s</p>", line->number > listing->room ? " class=over" : "",
                line->number, line->text);
    put("</div></div>\n");
}

static const char *summary_of(const char *stage, const char *id)
{
    for (StageId i = 0; i < STAGE_COUNT; i++)
        if (!strcmp(stages[i].name, stage) && find_rewrite(i, id))
            return find_rewrite(i, id)->summary;
    return "";
}

static void put_remark(const Remark *remark)
{
    if (remark->why)
        put("<span class=missed>%s: no %s: %s", remark->stage, remark->id, remark->why);
    else
        put("<span class=done title='%s'>%s: %s", summary_of(remark->stage, remark->id),
            remark->stage, remark->id);
    put(remark->count > 1 ? " &times;%u</span>" : "</span>", remark->count);
}

static int compare_marks(const void *left, const void *right)
{
    const Mark *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    if (!order)
        order = (a->line > b->line) - (a->line < b->line);
    return order ? order
                 : ((uintptr_t)a->remark > (uintptr_t)b->remark) -
                       ((uintptr_t)a->remark < (uintptr_t)b->remark);
}

static Marks find_marks(const KernelReport *kernel, const Listing *listing)
{
    Marks marks = {0};
    FOR_EACH (line, listing->lines)
        if (line->kind == LINE_PLACE)
            PUSH(marks, (Mark){format_text("%s", line->path), line->number, 0, line->text, NULL});
        else if (line->kind == LINE_INSTRUCTION && marks.count)
            LAST(marks).instructions++;
    FOR_EACH (remark, kernel->remarks) {
        const char *colon = find_line_number(remark->at, '\0');
        int length = colon ? (size_t)(colon - remark->at) : strlen(remark->at);
        PUSH(marks, (Mark){format_text("%.*s", length, remark->at),
                           colon ? strtoul(colon + 1, NULL, 10) : 0, 0, NULL, remark});
    }
    if (marks.count)
        qsort(marks.items, marks.count, sizeof(Mark), compare_marks);
    return marks;
}

/* Whether the line still starts with what was compiled, blanks aside. */
static bool is_current(const Lines *lines, const Mark *mark)
{
    if (!mark->line || mark->line > lines->count)
        return false;
    Span line = lines->items[mark->line - 1];
    size_t at = 0;
    for (const char *c = mark->quoted; c && *c && *c != '?' && isascii(*c); c++) {
        while (at < line.size && line.data[at] <= ' ')
            at++;
        if (*c != ' ' && (at == line.size || line.data[at] != (uint8_t)*c))
            return false;
        at += *c != ' ';
    }
    return true;
}

static void put_context(const Lines *lines, unsigned long first, unsigned long last)
{
    for (unsigned long line = first; line <= last && line <= lines->count; line++) {
        put("<div><p><i>%u</i>", line);
        put_span(lines->items[line - 1]);
        put("</p></div>\n");
    }
}

/* Returns the first mark of another line. */
static const Mark *put_marked_line(const Lines *lines, const Mark *mark, const Mark *end)
{
    const Mark *next = mark;
    unsigned long instructions = 0;
    for (; next < end && next->line == mark->line; next++)
        instructions += next->instructions;
    put("<div data-at='%s:%u'>", mark->path, mark->line);
    if (instructions)
        put("<b title=instructions>%u</b>", instructions);
    if (mark->line) {
        put("<p><i>%u</i>", mark->line);
        if (lines->count)
            put_span(lines->items[mark->line - 1]);
        else
            put("%s", mark->quoted ? mark->quoted : "");
        put("</p>");
    }
    put("<aside>");
    for (; mark < next; mark++)
        if (mark->remark)
            put_remark(mark->remark);
    put("</aside></div>\n");
    return next;
}

/* A file that is gone or has changed shows only the lines that the listing quotes. */
static void put_file(const Mark *mark, const Mark *end)
{
    static const Lines none;
    const Lines *lines = source_lines(mark->path);
    for (const Mark *other = mark; other < end; other++)
        if (!is_current(lines, other))
            lines = &none;
    put("<h3>%s%s</h3>\n", mark->path, lines->count || !mark->line ? "" : " (gone or changed)");
    for (unsigned long shown = 0; mark < end;) {
        unsigned long line = mark->line, first = line > CONTEXT_LINES ? line - CONTEXT_LINES : 1;
        if (shown && first > shown + 1)
            put("<hr>");
        put_context(lines, MAX(first, shown + 1), line - 1);
        mark = put_marked_line(lines, mark, end);
        shown = mark < end ? MIN(line + CONTEXT_LINES, mark->line - 1) : line + CONTEXT_LINES;
        put_context(lines, line + 1, shown);
    }
}

static void put_source(const KernelReport *kernel, const Listing *listing)
{
    Marks marks = find_marks(kernel, listing);
    put("<div class=source>\n");
    for (size_t first = 0, end = 0; first < marks.count; first = end) {
        while (end < marks.count && !strcmp(marks.items[end].path, marks.items[first].path))
            end++;
        put_file(marks.items + first, marks.items + end);
    }
    put("</div>\n");
    FOR_EACH (mark, marks)
        free(mark->path);
    free(marks.items);
}

static void put_kernel(const KernelReport *kernel, unsigned long number)
{
    put("<section id=k%u>\n<h2>%s%s</h2>\n<dl>", number, kernel->name,
        kernel->is_subroutine ? " (subroutine)" : "");
    FOR_EACH (figure, kernel->figures)
        put("<div><dt>%s<dd>%s</div>", figure->name, figure->value);
    put("</dl>\n");
    Listing listing = read_listing(kernel->listing);
    if (listing.instructions)
        put_plot(&listing);
    else if (!kernel->is_subroutine)
        put("<p class=hint>Compile with <code>-g</code> for the assembly, the register pressure "
            "and the line of each rewrite.</p>\n");
    put("<div class=panes>\n");
    if (listing.instructions || kernel->remarks.count)
        put_source(kernel, &listing);
    if (listing.instructions)
        put_assembly(&listing);
    put("</div>\n<details%s><summary>All rewrites</summary><table>\n"
        "<tr><th>Stage<th>Rewrite<th>Done<th>Missed<th>Meaning\n",
        listing.instructions ? "" : " open");
    FOR_EACH (tally, kernel->tallies)
        put("<tr><td>%s<td>%s<td>%u<td>%u<td>%s\n", tally->stage, tally->id, tally->done,
            tally->missed, summary_of(tally->stage, tally->id));
    put("</table></details>\n</section>\n");
    free(listing.lines.items);
    free(listing.text);
}

void write_html(FILE *file, const Reports *reports, const char *title)
{
    page = file;
    put("<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
        "<meta name=viewport content='width=device-width'>\n<title>%s</title>\n",
        title);
    put_installed("style", "share/genpipe/report.css");
    put("<h1>%s <small>for %s</small></h1>\n<nav>", title, reports->device);
    for (unsigned long i = 0; i < reports->kernels.count; i++)
        put("<a href=#k%u>%s</a> ", i, reports->kernels.items[i].name);
    put("</nav>\n<p class=hint>Source lines show their <b>instructions</b>, the rewrites that were "
        "<span class=missed>missed</span>, and <label><input type=checkbox checked> those that "
        "were <span class=done>done</span></label>. Click a line or the plot to find it in the "
        "other pane.</p>\n");
    for (unsigned long i = 0; i < reports->kernels.count; i++)
        put_kernel(&reports->kernels.items[i], i);
    put_installed("script", "share/genpipe/report.js");
    put("</html>\n");
}
