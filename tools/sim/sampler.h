/* The sampler, which reads and filters images. */
#pragma once

#include "tools/sim/send.h"

void sampler_deliver(Message *message);
