/* YAML output, through libyaml. `key` is NULL for an element of a sequence and for the root. */
#pragma once

#include "lib/memory.h"

typedef struct Yaml Yaml;
typedef enum { YAML_BLOCK, YAML_FLOW } YamlStyle;

/* Starts one document; yaml_close appends it to `output`. */
Yaml *yaml_open(Bytes *output);
void yaml_close(Yaml *yaml);

void yaml_begin_map(Yaml *yaml, const char *key, YamlStyle style);
void yaml_end_map(Yaml *yaml);
void yaml_begin_list(Yaml *yaml, const char *key, YamlStyle style);
void yaml_end_list(Yaml *yaml);

/* Text is quoted wherever a reader could take it for something else. */
void yaml_text(Yaml *yaml, const char *key, const char *text);
void yaml_lines(Yaml *yaml, const char *key, const char *text); /* as a literal block */
void yaml_number(Yaml *yaml, const char *key, uint64_t number);
void yaml_boolean(Yaml *yaml, const char *key, bool value);

/* Whether the text is YAML, and not nested absurdly deep. */
bool yaml_is_well_formed(const uint8_t *text, size_t size);
