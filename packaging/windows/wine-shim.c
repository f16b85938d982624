/* Rust's standard library needs this part of Windows 10, which Wine 8 lacks. Only scripts/check-wine uses it. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T length) {
    return RtlGenRandom(data, (ULONG)length);
}
