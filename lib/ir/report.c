#include "lib/ir/report.h"

#include "lib/ir/kernel.h"
#include "lib/yaml.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <time.h>

enum { REPORT_FORMAT = 1 };

typedef struct {
    const char *name;
    uint64_t number;
    char *text; /* in place of the number */
} Figure;

/* A rewrite that was missed, or else applied, at one place. */
typedef struct {
    const char *id, *why;
    char *at;
} Remark;

typedef LIST(Remark) Remarks;

typedef struct {
    LIST(Figure) rewrites, figures;
    Remarks missed, applied;
} Entry;

bool reports_lines;
static Map entries;
static Entry *current;

void report_select(Value kernel)
{
    current = map_get(&entries, kernel);
    if (!current)
        map_set(&entries, kernel, current = NEW_ARRAY(Entry, 1));
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
}

static void note_line(const char *id)
{
    LLVMMetadataRef place = LLVMGetCurrentDebugLocation2(ir.builder);
    unsigned length, line = place ? LLVMDILocationGetLine(place) : 0;
    LLVMMetadataRef file = line ? LLVMDIScopeGetFile(LLVMDILocationGetScope(place)) : NULL;
    if (!file)
        return;
    const char *path = LLVMDIFileGetFilename(file, &length);
    PUSH(current->applied, (Remark){id, "", format_text("%.*s:%u", (int)length, path, line)});
}

void report_rewrite(const char *id)
{
    if (reports_lines)
        note_line(id);
    FOR_EACH (rewrite, current->rewrites)
        if (rewrite->name == id || !strcmp(rewrite->name, id)) {
            rewrite->number++;
            return;
        }
    PUSH(current->rewrites, (Figure){id, 1, NULL});
}

void report_missed(const char *id, Value instruction, const char *why)
{
    PUSH(current->missed, (Remark){id, why, location_of(instruction)});
}

void report_figure(const char *name, uint64_t figure)
{
    PUSH(current->figures, (Figure){name, figure, NULL});
}

void report_text(const char *name, const char *text)
{
    PUSH(current->figures, (Figure){name, 0, format_text("%s", text)});
}

static int compare_remarks(const void *left, const void *right)
{
    const Remark *a = left, *b = right;
    int order = strverscmp(a->at, b->at);
    if (!order)
        order = strcmp(a->id, b->id);
    return order ? order : strcmp(a->why, b->why);
}

/* In source order, and once for all the copies that inlining and unrolling made of a line. */
static void write_remarks(Yaml *yaml, const char *key, Remarks remarks)
{
    if (!remarks.count)
        return;
    qsort(remarks.items, remarks.count, sizeof(Remark), compare_remarks);
    yaml_begin_list(yaml, key, YAML_BLOCK);
    for (size_t first = 0, end = 0; first < remarks.count; first = end) {
        const Remark *remark = &remarks.items[first];
        while (end < remarks.count && !compare_remarks(remark, &remarks.items[end]))
            end++;
        yaml_begin_map(yaml, NULL, YAML_FLOW);
        yaml_text(yaml, "id", remark->id);
        yaml_text(yaml, "at", remark->at);
        if (*remark->why)
            yaml_text(yaml, "why", remark->why);
        else
            yaml_number(yaml, "count", end - first);
        yaml_end_map(yaml);
    }
    yaml_end_list(yaml);
}

static void write_kernel(Yaml *yaml, StageId stage, Value kernel)
{
    report_select(kernel);
    yaml_begin_map(yaml, NULL, YAML_BLOCK);
    yaml_text(yaml, "name", name_of(kernel));
    if (is_subroutine(kernel))
        yaml_boolean(yaml, "subroutine", true);
    FOR_EACH (figure, current->figures)
        if (figure->text && strchr(figure->text, '\n'))
            yaml_lines(yaml, figure->name, figure->text);
        else if (figure->text)
            yaml_text(yaml, figure->name, figure->text);
        else
            yaml_number(yaml, figure->name, figure->number);
    yaml_begin_map(yaml, "rewrites", YAML_FLOW);
    FOR_EACH (rewrite, current->rewrites) {
        if (!find_rewrite(stage, rewrite->name))
            fail_internal("'%s' is not in the table of rewrites", rewrite->name);
        yaml_number(yaml, rewrite->name, rewrite->number);
    }
    yaml_end_map(yaml);
    write_remarks(yaml, "applied", current->applied);
    write_remarks(yaml, "missed", current->missed);
    yaml_end_map(yaml);
}

void report_write(Bytes *output, StageId stage, bool with_time)
{
    Yaml *yaml = yaml_open(output);
    yaml_begin_map(yaml, NULL, YAML_BLOCK);
    yaml_text(yaml, "tool", tool_name);
    yaml_number(yaml, "format", REPORT_FORMAT);
    yaml_text(yaml, "device", ir.device->name);
    if (with_time)
        yaml_number(yaml, "cpu_microseconds", clock() * (1000000 / CLOCKS_PER_SEC));
    yaml_begin_list(yaml, "kernels", YAML_BLOCK);
    FOR_KERNELS (kernel)
        write_kernel(yaml, stage, kernel);
    yaml_end_list(yaml);
    yaml_end_map(yaml);
    yaml_close(yaml);
}
