#include "tools/sim/program.h"

#include "lib/memory.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* The shell's conventions. */
enum { EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL = 128 };

static const int watched_signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

static pthread_mutex_t exit_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pid_t program;
static int signals;

void claim_exit(void)
{
    pthread_mutex_lock(&exit_lock);
}

static bool is_our_child(pid_t process)
{
    siginfo_t unused;
    return process > 0 && !waitid(P_PID, process, &unused, WEXITED | WNOHANG | WNOWAIT);
}

static bool end_children(void)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return false;
    bool found = false;
    for (struct dirent *entry; (entry = readdir(processes));) {
        pid_t process = strtol(entry->d_name, NULL, 10);
        if (is_our_child(process) && !kill(process, SIGKILL)) {
            waitpid(process, NULL, 0);
            found = true;
        }
    }
    closedir(processes);
    return found;
}

/* We are a subreaper: each generation becomes our children when its parents end. */
static void end_descendants(void)
{
    claim_exit();
    while (waitpid(-1, NULL, WNOHANG) >= 0 && end_children()) {
    }
}

static _Noreturn void become_program(char **arguments, pid_t simulator, const sigset_t *mask)
{
    /* This covers the one exit that the simulator cannot see coming, SIGKILL. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != simulator)
        _exit(EXIT_FAILURE);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(arguments[0], arguments);
    int cause = errno;
    fprintf(stderr, "%s: error: cannot run %s: %s\n", tool_name, arguments[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE);
}

int program_start(char **arguments)
{
    sigset_t watched, before;
    sigemptyset(&watched);
    for (size_t i = 0; i < COUNT_OF(watched_signals); i++)
        sigaddset(&watched, watched_signals[i]);
    signal(SIGCHLD, SIG_DFL); /* an inherited SIG_IGN would discard the exit status */
    sigprocmask(SIG_BLOCK, &watched, &before);
    signals = signalfd(-1, &watched, SFD_CLOEXEC);
    if (signals < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) || atexit(end_descendants))
        fail_system("cannot watch over %s", arguments[0]);

    pid_t simulator = getpid();
    program = fork();
    if (program < 0)
        fail_system("cannot start %s", arguments[0]);
    if (!program)
        become_program(arguments, simulator, &before);
    return signals;
}

static void reap(void)
{
    claim_exit();
    int status;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
        if (ended == program)
            exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL + WTERMSIG(status));
    pthread_mutex_unlock(&exit_lock);
}

void program_attend(void)
{
    struct signalfd_siginfo received;
    if (read(signals, &received, sizeof received) != sizeof received)
        fail_system("cannot read a signal");
    if (received.ssi_signo == SIGCHLD)
        reap();
    else if (received.ssi_code != SI_KERNEL) /* the terminal has signalled the program as well */
        kill(program, received.ssi_signo);
}
