/* Metadata, such as that by which clang describes a kernel and its arguments. */
#pragma once

#include "lib/ir/ir.h"

/* Operand `index` of the kernel's metadata of that name, or NULL. */
Value metadata_operand(Value kernel, const char *name, unsigned index);

/* The same as text, to be freed; NULL if it is absent or no text. */
char *metadata_text(Value kernel, const char *name, unsigned index);

LLVMMetadataRef text_to_metadata(const char *text);

/* To be freed; empty for NULL, and for what is no text. */
char *text_from_metadata(Value string);
