#pragma once

namespace weir::command {

/// Makes Ctrl-C say what it did before it ends the program. `message` must last until then.
void explain_interrupts(const char* message);

}  // namespace weir::command
