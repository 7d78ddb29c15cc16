/* What each stage can count in its report. The tables are in lib/rewrites. */
#pragma once

typedef enum { ALWAYS, OPTIONAL /* --disable can turn it off */ } Need;

typedef struct {
    const char *id;
    Need need;
    const char *summary;
} Rewrite;

/* Each ends with an empty row. */
extern const Rewrite s2s_rewrites[], printf_rewrites[], intrin_rewrites[], lower_rewrites[],
    match_rewrites[], emit_rewrites[];
