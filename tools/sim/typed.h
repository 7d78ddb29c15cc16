/* The data port's messages for an image's texels. */
#pragma once

#include "tools/sim/send.h"

void typed_transfer(Message *message, bool writes);
void typed_update(Message *message);
