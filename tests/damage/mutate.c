/* mutate bytes|words|text SEED FILE: writes the file to stdout with a little damage. */
#include "lib/file.h"

#include <ctype.h>
#include <string.h>

static Bytes file;
static uint64_t state;

/* SplitMix64. */
static size_t below(size_t bound)
{
    uint64_t mixed = state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return bound ? (mixed ^ mixed >> 31) % bound : 0;
}

#define ANY_OF(array) ((array)[below(COUNT_OF(array))])

static void splice(size_t start, size_t end, const void *data, size_t size)
{
    Bytes edited = {0};
    bytes_append(&edited, file.items, start);
    bytes_append(&edited, data, size);
    bytes_append(&edited, file.items + end, file.count - end);
    free(file.items);
    file = edited;
}

/* Headers and reports lie at the ends, and are a small part of the whole. */
static size_t any_offset(void)
{
    switch (below(10)) {
    case 0: return below(MIN(file.count, 64));
    case 1: return file.count - 1 - below(MIN(file.count, 1024));
    default: return below(file.count);
    }
}

static void damage_bytes(void)
{
    static const uint8_t odd[] = {0, 1, 0x7f, 0x80, 0xff, '\n', '\'', '[', '{', ':', '&', '*'};
    size_t at = any_offset(), from = below(file.count);
    size_t size = 1 + below(MIN(file.count - MAX(at, from), 64));
    switch (below(16)) {
    case 0: file.count = at; break;
    case 1: splice(at, at + size, NULL, 0); break;
    case 2: splice(at, at, file.items + from, size); break;
    case 3: memmove(file.items + at, file.items + from, size); break;
    case 4:
    case 5: file.items[at] = ANY_OF(odd); break;
    default: file.items[at] ^= 1 << below(8);
    }
}

/* Mostly one that is not zero, and often a late one: page tables and empty pages come before a
 * launch, and types before code. */
static uint32_t *any_word(void)
{
    uint32_t *word;
    size_t count = file.count / sizeof *word, part = count >> (below(2) ? below(8) : 0);
    do
        word = (uint32_t *)file.items + count - 1 - below(part);
    while (!*word && below(1000));
    return word;
}

static void damage_words(void)
{
    static const uint32_t odd[] = {0, 1, 2, 3, 64, 0xffff, 0x10000, 0x7fffffff, 0x80000000, -1};
    uint32_t *word = any_word();
    switch (below(8)) {
    case 0: damage_bytes(); break;
    case 1: *word = ANY_OF(odd); break;
    case 2: *word = *any_word(); break;
    case 3:
    case 4: *word += below(9) - 4; break;
    default: *word ^= 1U << below(32);
    }
}

typedef struct {
    size_t start, end;
} Token;

static bool is_in_token(size_t at)
{
    return at < file.count &&
           (isalnum(file.items[at]) || (file.items[at] && strchr("%@!_.-", file.items[at])));
}

static Token token_after(size_t at)
{
    while (is_in_token(at))
        at++;
    while (at < file.count && !is_in_token(at))
        at++;
    Token token = {at, at};
    while (is_in_token(token.end))
        token.end++;
    return token;
}

/* '0' for a number, and otherwise the first character. */
static int class_of(Token token)
{
    int first = token.start < token.end ? file.items[token.start] : 0;
    return isdigit(first) || first == '-' ? '0' : first;
}

static Token line_at(size_t at)
{
    Token line = {at, at};
    while (line.start && file.items[line.start - 1] != '\n')
        line.start--;
    const uint8_t *end = memchr(file.items + at, '\n', file.count - at);
    line.end = end ? (size_t)(end + 1 - file.items) : file.count;
    return line;
}

/* Indented lines are the code of IR, and the details of a report. LLVM's verifier knows nothing of
 * the operands of Gen operations, so those get the most damage. */
static size_t any_text_offset(void)
{
    for (;;) {
        size_t at = below(file.count);
        Token line = line_at(at);
        bool is_code = file.items[line.start] == ' ';
        if (!below(is_code ? 4 : 32) ||
            (is_code && memmem(file.items + line.start, at - line.start, "@gen.", 5)))
            return at;
    }
}

/* A token gives way to one of its own class, so that the text mostly still parses. */
static void damage_text(void)
{
    static const char *const odd[] = {"0",  "1",  "2",   "3",    "5",     "7",          "16",
                                      "33", "64", "255", "1000", "65536", "2147483647", "-1"};
    size_t at = any_text_offset();
    Token token = token_after(at), other, line = line_at(at);
    if (!below(12)) {
        splice(line.start, line.end, NULL, 0);
        return;
    }
    for (int wanted = below(2) ? '0' : class_of(token); class_of(token) != wanted && below(1000);)
        token = token_after(any_text_offset());
    if (class_of(token) == '0') {
        const char *number = ANY_OF(odd);
        splice(token.start, token.end, number, strlen(number));
        return;
    }
    do
        other = token_after(token.start - below(MIN(token.start, 1000)));
    while (class_of(other) != class_of(token) && below(1000));
    splice(token.start, token.end, file.items + other.start, other.end - other.start);
}

int main(int argc, char **argv)
{
    tool_name = "mutate";
    if (argc != 4)
        fail_usage("usage: mutate bytes|words|text SEED FILE");
    void (*damage)(void) = !strcmp(argv[1], "text")    ? damage_text
                           : !strcmp(argv[1], "words") ? damage_words
                                                       : damage_bytes;
    state = strtoull(argv[2], NULL, 10);
    Bytes original = read_file(argv[3]);
    if (original.count < sizeof(uint32_t))
        fail("%s is too short", argv[3]);
    bytes_append(&file, original.items, original.count);
    do
        damage();
    while (file.count >= sizeof(uint32_t) &&
           (!below(4) ||
            (file.count == original.count && !memcmp(file.items, original.items, file.count))));
    write_file("-", file.items, file.count);
    free(original.items);
    return EXIT_SUCCESS;
}
