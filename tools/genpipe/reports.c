#include "tools/genpipe/reports.h"

#include <string.h>
#include <yaml.h>

static Reports reports;
static yaml_document_t document;
static Arena texts;

static _Noreturn void damaged(void)
{
    fail("the reports are truncated or damaged");
}

static const yaml_node_t *node_at(int index, yaml_node_type_t type)
{
    const yaml_node_t *node = yaml_document_get_node(&document, index);
    if (!node || node->type != type)
        damaged();
    return node;
}

#define FOR_PAIRS(pair, map)                                                                       \
    for (const yaml_node_pair_t *(pair) = node_at(map, YAML_MAPPING_NODE)->data.mapping.pairs.start; \
         (pair) < node_at(map, YAML_MAPPING_NODE)->data.mapping.pairs.top; (pair)++)
#define FOR_ITEMS(item, list)                                                                      \
    for (const int *(item) = node_at(list, YAML_SEQUENCE_NODE)->data.sequence.items.start;         \
         (item) < node_at(list, YAML_SEQUENCE_NODE)->data.sequence.items.top; (item)++)

static const char *scalar(int index)
{
    return (const char *)node_at(index, YAML_SCALAR_NODE)->data.scalar.value;
}

static const char *kept_text(int index)
{
    size_t size = strlen(scalar(index)) + 1;
    return memcpy(arena_allocate(&texts, size), scalar(index), size);
}

/* 0 if the map lacks the key. */
static int member(int map, const char *key)
{
    FOR_PAIRS (pair, map)
        if (!strcmp(scalar(pair->key), key))
            return pair->value;
    return 0;
}

/* Every stage lists the kernels in the same order, so the search starts after the last one found.
 */
static KernelReport *kernel_named(const char *name)
{
    static size_t last;
    for (size_t i = 1; i <= reports.kernels.count; i++) {
        size_t index = (last + i) % reports.kernels.count;
        if (!strcmp(reports.kernels.items[index].name, name))
            return &reports.kernels.items[last = index];
    }
    last = reports.kernels.count;
    PUSH(reports.kernels, (KernelReport){.name = name});
    return &LAST(reports.kernels);
}

static Tally *tally_of(KernelReport *kernel, const char *stage, const char *id)
{
    FOR_EACH (tally, kernel->tallies)
        if (tally->stage == stage && !strcmp(tally->id, id))
            return tally;
    PUSH(kernel->tallies, (Tally){stage, id, 0, 0});
    return &LAST(kernel->tallies);
}

static void read_remarks(KernelReport *kernel, const char *stage, int list, bool are_misses)
{
    FOR_ITEMS (item, list) {
        Remark remark = {stage, kept_text(member(*item, "id")), kept_text(member(*item, "at")), 0,
                         0};
        if (are_misses)
            remark.why = kept_text(member(*item, "why"));
        else
            remark.count = strtoul(scalar(member(*item, "count")), NULL, 10);
        tally_of(kernel, stage, remark.id)->missed += are_misses;
        PUSH(kernel->remarks, remark);
    }
}

static bool is_number(int index)
{
    const yaml_node_t *node = yaml_document_get_node(&document, index);
    return node->type == YAML_SCALAR_NODE && *scalar(index) &&
           !scalar(index)[strspn(scalar(index), "0123456789")];
}

/* Keys that it does not know are passed over: a stage of the user's may write its own. */
static void read_kernel(const char *stage, int entry)
{
    KernelReport *kernel = kernel_named(kept_text(member(entry, "name")));
    FOR_PAIRS (pair, entry) {
        const char *key = scalar(pair->key);
        if (!strcmp(key, "rewrites")) {
            FOR_PAIRS (rewrite, pair->value)
                tally_of(kernel, stage, kept_text(rewrite->key))->done +=
                    strtoul(scalar(rewrite->value), NULL, 10);
        } else if (!strcmp(key, "missed") || !strcmp(key, "applied")) {
            read_remarks(kernel, stage, pair->value, !strcmp(key, "missed"));
        } else if (!strcmp(key, "listing")) {
            kernel->listing = kept_text(pair->value);
        } else if (!strcmp(key, "subroutine")) {
            kernel->is_subroutine = true;
        } else if (strcmp(key, "name") != 0 && is_number(pair->value)) {
            PUSH(kernel->figures, (Figure){kept_text(pair->key), kept_text(pair->value)});
        }
    }
}

const Reports *read_reports(Span yaml)
{
    enum { ROOT = 1 };
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, yaml.data, yaml.size);
    for (bool more = true; more; yaml_document_delete(&document)) {
        if (!yaml_parser_load(&parser, &document))
            damaged();
        more = yaml_document_get_root_node(&document);
        if (!more)
            continue;
        const char *stage = kept_text(member(ROOT, "tool"));
        reports.device = kept_text(member(ROOT, "device"));
        FOR_ITEMS (entry, member(ROOT, "kernels"))
            read_kernel(stage, *entry);
    }
    yaml_parser_delete(&parser);
    return &reports;
}
