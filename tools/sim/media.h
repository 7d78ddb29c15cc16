/* The data port's messages for rectangles of an image's bytes. */
#pragma once

#include "tools/sim/send.h"

void media_transfer(Message *message, bool writes);
