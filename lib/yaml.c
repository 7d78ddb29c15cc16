#include "lib/yaml.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

struct Yaml {
    yaml_emitter_t emitter;
    yaml_event_t event;
};

static int append(void *output, unsigned char *data, size_t size)
{
    bytes_append(output, data, size);
    return 1;
}

static void emit(Yaml *yaml, int initialized)
{
    if (!initialized || !yaml_emitter_emit(&yaml->emitter, &yaml->event))
        fail_internal("cannot write YAML: %s", initialized ? yaml->emitter.problem : "bad text");
}

static int scalar_event(Yaml *yaml, const char *text, yaml_scalar_style_t style)
{
    return yaml_scalar_event_initialize(&yaml->event, NULL, NULL, (const yaml_char_t *)text, -1, 1,
                                        1, style);
}

static void plain(Yaml *yaml, const char *text)
{
    if (text)
        emit(yaml, scalar_event(yaml, text, YAML_PLAIN_SCALAR_STYLE));
}

Yaml *yaml_open(Bytes *output)
{
    Yaml *yaml = NEW_ARRAY(Yaml, 1);
    yaml_emitter_initialize(&yaml->emitter);
    yaml_emitter_set_output(&yaml->emitter, append, output);
    yaml_emitter_set_width(&yaml->emitter, -1);
    yaml_emitter_set_unicode(&yaml->emitter, 1);
    emit(yaml, yaml_stream_start_event_initialize(&yaml->event, YAML_UTF8_ENCODING));
    emit(yaml, yaml_document_start_event_initialize(&yaml->event, NULL, NULL, NULL, 0));
    return yaml;
}

void yaml_close(Yaml *yaml)
{
    emit(yaml, yaml_document_end_event_initialize(&yaml->event, 1));
    emit(yaml, yaml_stream_end_event_initialize(&yaml->event));
    yaml_emitter_delete(&yaml->emitter);
    free(yaml);
}

void yaml_begin_map(Yaml *yaml, const char *key, YamlStyle style)
{
    plain(yaml, key);
    emit(yaml, yaml_mapping_start_event_initialize(&yaml->event, NULL, NULL, 1,
                                                   style == YAML_FLOW ? YAML_FLOW_MAPPING_STYLE
                                                                      : YAML_BLOCK_MAPPING_STYLE));
}

void yaml_end_map(Yaml *yaml)
{
    emit(yaml, yaml_mapping_end_event_initialize(&yaml->event));
}

void yaml_begin_list(Yaml *yaml, const char *key, YamlStyle style)
{
    plain(yaml, key);
    emit(yaml, yaml_sequence_start_event_initialize(
                   &yaml->event, NULL, NULL, 1,
                   style == YAML_FLOW ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE));
}

void yaml_end_list(Yaml *yaml)
{
    emit(yaml, yaml_sequence_end_event_initialize(&yaml->event));
}

/* libyaml quotes for syntax only: it does not know which plain scalars are numbers or booleans, nor
 * that Intel's parser takes only words. */
static bool reads_as_text(const char *text)
{
    static const char *const keywords[] = {"y",   "n",    "yes",   "no",  "on",
                                           "off", "true", "false", "null"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (!strcasecmp(text, keywords[i]))
            return false;
    for (const char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("_- ", *c))
            return false;
    return isalpha((unsigned char)*text) || *text == '_';
}

static void styled_text(Yaml *yaml, const char *key, const char *text, yaml_scalar_style_t style)
{
    plain(yaml, key);
    if (scalar_event(yaml, text, style)) {
        emit(yaml, 1);
        return;
    }
    /* A file name need not be UTF-8, and YAML must be. */
    char *ascii = format_text("%s", text);
    for (char *c = ascii; *c; c++)
        if (!isascii(*c))
            *c = '?';
    emit(yaml, scalar_event(yaml, ascii, style));
    free(ascii);
}

void yaml_text(Yaml *yaml, const char *key, const char *text)
{
    styled_text(yaml, key, text,
                reads_as_text(text) ? YAML_ANY_SCALAR_STYLE : YAML_SINGLE_QUOTED_SCALAR_STYLE);
}

void yaml_lines(Yaml *yaml, const char *key, const char *text)
{
    styled_text(yaml, key, text, YAML_LITERAL_SCALAR_STYLE);
}

void yaml_number(Yaml *yaml, const char *key, uint64_t number)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, number);
    plain(yaml, key);
    plain(yaml, text);
}

void yaml_boolean(Yaml *yaml, const char *key, bool value)
{
    plain(yaml, key);
    plain(yaml, value ? "true" : "false");
}

bool yaml_is_well_formed(const uint8_t *text, size_t size)
{
    enum { DEEPEST = 64 }; /* libyaml's time grows with the square of the depth */
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, text, size);
    yaml_event_t event;
    yaml_event_type_t type = YAML_NO_EVENT;
    for (int depth = 0;
         type != YAML_STREAM_END_EVENT && depth <= DEEPEST && yaml_parser_parse(&parser, &event);) {
        type = event.type;
        depth += type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
        depth -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return type == YAML_STREAM_END_EVENT;
}
