/* The data port's messages for images. */
#pragma once

#include "tools/sim/send.h"

void typed_transfer(Message *message, bool writes);
void typed_update(Message *message);
void media_transfer(Message *message, bool writes);
