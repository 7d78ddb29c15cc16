/* The program that runs on the simulator, as a process. */
#pragma once

#include <stdint.h>

/* Starts it. However the simulator exits, the program and all that it started end too. Returns a
 * descriptor that is readable when program_attend has something to do. */
int program_start(char **arguments);

/* Passes a signal on to the program, or exits with its status if it has ended. */
void program_attend(void);

/* Only one thread may report a failure and exit: this returns in the first that calls it. */
void claim_exit(void);
