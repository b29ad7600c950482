// Two things that Go programs expect of Windows and that Wine 8 lacks. wine.sh
// builds this as bcryptprimitives.dll, which Go's runtime loads first of all, so
// the programs under test stay exactly as they are shipped.
#include <winsock2.h>
#include <string.h>
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG size);

// The runtime takes its random numbers from here.
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T size) { return SystemFunction036(buffer, (ULONG)size); }

// Go opens no UDP socket unless it can turn off the reports of expired TTLs, with
// SIO_UDP_NETRESET. Wine makes no such reports, so there is nothing to turn off.
#define UDP_NETRESET 0x9800000F

static int WINAPI ioctl_with_netreset(SOCKET s, DWORD code, void *in, DWORD in_size, void *out, DWORD out_size,
	DWORD *returned, WSAOVERLAPPED *overlapped, LPWSAOVERLAPPED_COMPLETION_ROUTINE done)
{
	if (code == UDP_NETRESET)
		return 0;
	return WSAIoctl(s, code, in, in_size, out, out_size, returned, overlapped, done);
}

static FARPROC WINAPI find_function(HMODULE library, LPCSTR name)
{
	if (!IS_INTRESOURCE(name) && strcmp(name, "WSAIoctl") == 0)
		return (FARPROC)(void *)ioctl_with_netreset;
	return GetProcAddress(library, name);
}

// Go finds WSAIoctl by GetProcAddress, so the program's import of that is redirected.
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved)
{
	if (reason != DLL_PROCESS_ATTACH)
		return TRUE;
	BYTE *program = (BYTE *)GetModuleHandleW(NULL);
	IMAGE_NT_HEADERS *headers = (IMAGE_NT_HEADERS *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
	DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
	void *original = GetProcAddress(GetModuleHandleW(L"kernel32"), "GetProcAddress");
	for (IMAGE_IMPORT_DESCRIPTOR *library = (void *)(program + imports); imports && library->Name; library++) {
		for (void **slot = (void **)(program + library->FirstThunk); *slot; slot++) {
			DWORD protection;
			if (*slot == original && VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection)) {
				*slot = find_function;
				VirtualProtect(slot, sizeof *slot, protection, &protection);
			}
		}
	}
	return TRUE;
}
