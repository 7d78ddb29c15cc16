#include "lib/ir/metadata.h"

#include <string.h>

Value metadata_operand(Value kernel, const char *name, unsigned index)
{
    unsigned kind = metadata_kind(name);
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
    Value node = NULL;
    for (size_t i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            node = LLVMMetadataAsValue(ir.context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node && (int)index < LLVMGetNumOperands(node) ? operand(node, index) : NULL;
}

char *metadata_text(Value kernel, const char *name, unsigned index)
{
    Value item = metadata_operand(kernel, name, index);
    unsigned length;
    const char *text = item ? LLVMGetMDString(item, &length) : NULL;
    return text ? format_text("%.*s", (int)length, text) : NULL;
}

LLVMMetadataRef text_to_metadata(const char *text)
{
    return LLVMMDStringInContext2(ir.context, text, strlen(text));
}

char *text_from_metadata(Value string)
{
    unsigned length = 0;
    const char *text = string ? LLVMGetMDString(string, &length) : NULL;
    return format_text("%.*s", (int)length, text ? text : "");
}
