// This is backtrack.com, which a terminal finds before backtrack.exe. It runs that, and waits.
// A terminal would not wait for the game itself, and so would take its input and lose its exit status.
#include <stdio.h>
#include <windows.h>

// Ctrl-C reaches the game too, which has goodbyes to say before it ends.
static BOOL WINAPI keep_waiting(DWORD event) { return TRUE; }

int main(void) {
	static wchar_t game[32768];
	DWORD length = GetModuleFileNameW(NULL, game, ARRAYSIZE(game)), status = 1;
	wcscpy(game + length - wcslen(L"com"), L"exe");

	STARTUPINFOW start = {
		.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
		.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE), .hStdError = GetStdHandle(STD_ERROR_HANDLE),
	};
	PROCESS_INFORMATION process;
	SetConsoleCtrlHandler(keep_waiting, TRUE);
	if (!CreateProcessW(game, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &start, &process)) {
		fprintf(stderr, "backtrack: cannot run backtrack.exe, which must be in the same folder (error %lu)\n", GetLastError());
		return 1;
	}
	WaitForSingleObject(process.hProcess, INFINITE);
	GetExitCodeProcess(process.hProcess, &status);
	return status;
}
