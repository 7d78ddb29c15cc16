#include "tools/sim/stats.h"

#include "lib/file.h"
#include "lib/yaml.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(Stats) launches;
static const char *stats_path;

static void write_launch(Yaml *yaml, const Stats *stats)
{
    char code[17];
    snprintf(code, sizeof code, "%016" PRIx64, stats->code);
    yaml_begin_map(yaml, NULL, YAML_BLOCK);
    yaml_text(yaml, "code", code);
    yaml_number(yaml, "simd", stats->simd);
    yaml_number(yaml, "threads", stats->threads);
    yaml_number(yaml, "instructions", stats->instructions);
    yaml_number(yaml, "sends", stats->sends);
    yaml_number(yaml, "cycles", stats->cycles);
    yaml_end_map(yaml);
}

static void write_launches(void)
{
    Bytes text = {0};
    Yaml *yaml = yaml_open(&text);
    yaml_begin_list(yaml, NULL, YAML_BLOCK);
    pthread_mutex_lock(&lock);
    FOR_EACH (stats, launches)
        write_launch(yaml, stats);
    pthread_mutex_unlock(&lock);
    yaml_end_list(yaml);
    yaml_close(yaml);
    write_file(stats_path, text.items, text.count);
    free(text.items);
}

void stats_write_at_exit(const char *path)
{
    stats_path = path;
    /* A path that cannot be written is reported before the program runs, not after. */
    if (strcmp(path, "-") != 0)
        write_file(path, "", 0);
    if (atexit(write_launches))
        fail_system("cannot arrange to write %s", path);
}

void stats_add(const Stats *stats)
{
    if (!stats_path)
        return;
    pthread_mutex_lock(&lock);
    PUSH(launches, *stats);
    pthread_mutex_unlock(&lock);
}
