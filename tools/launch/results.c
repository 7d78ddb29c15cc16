/* What a launch leaves in its buffers: printed, and held against what its line states. */
#include "tools/launch/launch.h"

#include <stdio.h>
#include <string.h>

enum { ROW_LENGTH = 8 };

static void print_value(const Value *value)
{
    for (size_t row = 0; row < value->count; row += ROW_LENGTH) {
        printf("%s %s[%zu]:", value->name, value->type->name, row);
        for (size_t i = row; i < MIN(row + ROW_LENGTH, value->count); i++) {
            char *text = scalar_text(value, i);
            printf(" %s", text);
            free(text);
        }
        putchar('\n');
    }
}

static void check_expected(const Launch *launch, const Argument *argument)
{
    Value expected = *argument->value;
    uint64_t state = seed_of(expected.name);
    fill_value(&expected, argument->expected, &state);
    for (size_t i = 0; i < expected.count; i++) {
        char *want = scalar_text(&expected, i), *got = scalar_text(argument->value, i);
        if (strcmp(want, got) != 0)
            fail("%s: %s[%zu] is %s, not %s", launch->kernel, expected.name, i, got, want);
        free(want);
        free(got);
    }
}

/* Two runs that both did nothing would agree, so a launch must show that it worked. */
static void check_changes(const Launch *launch, Words changed)
{
    if (!launch->changes && !changed.count)
        fail("%s changed no buffer", launch->kernel);
    if (!launch->changes || !strcmp(launch->changes, "none"))
        return;
    Words required = split(launch->changes, ",");
    FOR_EACH (name, required) {
        bool found = false;
        FOR_EACH (other, changed)
            found |= !strcmp(*name, *other);
        if (!found)
            fail("%s left %s unchanged", launch->kernel, *name);
    }
}

void run_launch(Launch *launch)
{
    printf("== %s", launch->kernel);
    FOR_EACH (tolerance, launch->tolerances)
        printf(" %s", *tolerance);
    putchar('\n');
    fflush(stdout); /* the kernel's printf may bypass our buffer */
    execute(launch);

    Words changed = {0};
    FOR_EACH (argument, launch->arguments) {
        if (!argument->value)
            continue;
        if (argument->value->is_buffer && download(argument->value)) {
            print_value(argument->value);
            PUSH(changed, (char *)argument->value->name);
        }
        if (argument->expected)
            check_expected(launch, argument);
    }
    check_changes(launch, changed);
}
