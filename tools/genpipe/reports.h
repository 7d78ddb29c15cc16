/* The reports of all the stages, regrouped by kernel. */
#pragma once

#include "lib/stream.h"

#include <stdio.h>

typedef struct {
    const char *name, *value;
} Figure;

/* How often a stage made a rewrite, and at how many places it could not. */
typedef struct {
    const char *stage, *id;
    unsigned long done, missed;
} Tally;

/* A rewrite at one place: made `count` times, or missed for the reason `why`. */
typedef struct {
    const char *stage, *id, *at, *why;
    unsigned long count;
} Remark;

typedef struct {
    const char *name;
    const char *listing; /* or NULL */
    bool is_subroutine;
    LIST(Figure) figures;
    LIST(Tally) tallies;
    LIST(Remark) remarks;
} KernelReport;

typedef struct {
    const char *device;
    LIST(KernelReport) kernels;
} Reports;

/* reports.c. What it returns lasts as long as the process. */
const Reports *read_reports(Span yaml);

/* summary.c */
void write_summary(FILE *file, const Reports *reports);
void write_values(FILE *file, const Reports *reports, const char *name);

/* html.c */
void write_html(FILE *file, const Reports *reports, const char *title);
