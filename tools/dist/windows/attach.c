// Windows opens no console for the game. This lets it print to the one that it was run from.
// It must come before Go's runtime starts, which takes the standard handles and Ctrl-C just once.
#include <windows.h>

__attribute__((constructor)) static void attach(void) { AttachConsole(ATTACH_PARENT_PROCESS); }
