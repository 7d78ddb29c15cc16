#pragma once

/* Fails unless ir.module, which is not of our making, is valid and within the limits on values. */
void admit_module(void);

/* For a module that says that prep has run: fails unless it has the layout that prep gives. */
void admit_layout(void);
