#include "lib/ir/report.h"

#include "lib/ir/kernel.h"
#include "lib/yaml.h"

#include <string.h>
#include <time.h>

enum { REPORT_FORMAT = 1 };

typedef struct {
    const char *name;
    uint64_t number;
    char *text; /* in place of the number */
} Figure;

typedef struct {
    const char *id, *why;
    char *at;
} Miss;

typedef struct {
    LIST(Figure) rewrites, figures;
    LIST(Miss) missed;
} Entry;

static Map entries;
static Entry *current;

void report_select(Value kernel)
{
    current = map_get(&entries, kernel);
    if (!current)
        map_set(&entries, kernel, current = NEW_ARRAY(Entry, 1));
}

void report_rewrite(const char *id)
{
    FOR_EACH (rewrite, current->rewrites)
        if (rewrite->name == id || !strcmp(rewrite->name, id)) {
            rewrite->number++;
            return;
        }
    PUSH(current->rewrites, (Figure){id, 1, NULL});
}

void report_missed(const char *id, Value instruction, const char *why)
{
    PUSH(current->missed, (Miss){id, why, location_of(instruction)});
}

void report_figure(const char *name, uint64_t figure)
{
    PUSH(current->figures, (Figure){name, figure, NULL});
}

void report_text(const char *name, const char *text)
{
    PUSH(current->figures, (Figure){name, 0, format_text("%s", text)});
}

static int compare_misses(const void *left, const void *right)
{
    const Miss *a = left, *b = right;
    int order = strverscmp(a->at, b->at);
    if (!order)
        order = strcmp(a->id, b->id);
    return order ? order : strcmp(a->why, b->why);
}

/* In source order, and once for all the copies that inlining and unrolling made of a line. */
static void write_missed(Yaml *yaml, Entry *entry)
{
    qsort(entry->missed.items, entry->missed.count, sizeof(Miss), compare_misses);
    yaml_begin_list(yaml, "missed", YAML_BLOCK);
    FOR_EACH (miss, entry->missed) {
        if (miss > entry->missed.items && !compare_misses(miss - 1, miss))
            continue;
        yaml_begin_map(yaml, NULL, YAML_FLOW);
        yaml_text(yaml, "id", miss->id);
        yaml_text(yaml, "at", miss->at);
        yaml_text(yaml, "why", miss->why);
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
        if (figure->text)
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
    if (current->missed.count)
        write_missed(yaml, current);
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
