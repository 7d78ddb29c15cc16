/* The zebin: the ELF file that Intel's runtimes load. */
#pragma once

#include "lib/yaml.h"
#include "tools/emit/data.h"
#include "tools/emit/mir.h"

#define ZE_INFO_VERSION "1.20"

/* ze_info.c: the YAML that tells the runtime how to launch each kernel. */
Yaml *begin_ze_info(void);
void describe_kernel(Yaml *yaml, const Kernel *kernel);
Bytes end_ze_info(Yaml *yaml);

/* elf.c */
Bytes write_zebin(const Section *texts, size_t count, const Data *data, const Bytes *ze_info);
