/* The running stage's YAML report. Ids are those of its table in lib/rewrites; they and the
 * reasons are string literals. */
#pragma once

#include "lib/ir/ir.h"
#include "lib/stages.h"

/* Whether -g was given, to this stage or to an earlier one. */
extern bool reports_lines;

/* What follows is said of this kernel. */
void report_select(Value kernel);

/* Counts it, at the source line where the builder stands. */
void report_rewrite(const char *id);
void report_missed(const char *id, Value instruction, const char *why);
void report_figure(const char *name, uint64_t figure);
void report_text(const char *name, const char *text);

/* Appends the document, with an entry for every kernel of the module. */
void report_write(Bytes *output, StageId stage, bool with_time);
