/* The server that Intel's runtime talks to in its simulation mode (TBX). */
#pragma once

#include "tools/sim/engine.h"

/* A socket on the loopback interface, at a port that the kernel picks. */
int server_listen(unsigned *port);

/* Serves one connection, on a thread of its own. */
void server_accept(int listener, const Settings *settings);
