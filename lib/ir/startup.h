/* What a stage's process saves at its start and its end. */
#pragma once

/* Ends with success, without running LLVM's destructors. */
_Noreturn void exit_quickly(void);
