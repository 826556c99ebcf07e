/* What Windows 10 has and Wine 8 lacks. These go into Wine's prefix, never into the installer. */
#define NOGDI
#include <windows.h>
#include <ntsecapi.h>

/* Qt can do without ICU's converters and without colour profiles. */
#define ABSENT(name) __declspec(dllexport) void *name(void) { return NULL; }

#if defined(icuuc)
ABSENT(UCNV_FROM_U_CALLBACK_SUBSTITUTE) ABSENT(UCNV_TO_U_CALLBACK_SUBSTITUTE)
ABSENT(ucnv_open) ABSENT(ucnv_close) ABSENT(ucnv_reset) ABSENT(ucnv_getMaxCharSize)
ABSENT(ucnv_getName) ABSENT(ucnv_getStandardName)
ABSENT(ucnv_getAvailableName) ABSENT(ucnv_countAvailable)
ABSENT(ucnv_toUnicode) ABSENT(ucnv_toUCountPending) ABSENT(ucnv_cbToUWriteUChars)
ABSENT(ucnv_getToUCallBack) ABSENT(ucnv_setToUCallBack)
ABSENT(ucnv_fromUnicode) ABSENT(ucnv_fromUCountPending) ABSENT(ucnv_cbFromUWriteUChars)
ABSENT(ucnv_getFromUCallBack) ABSENT(ucnv_setFromUCallBack)
#elif defined(mscms)
ABSENT(OpenColorProfileW) ABSENT(CloseColorProfile)
ABSENT(GetColorProfileFromHandle) ABSENT(WcsCreateIccProfile)
#elif defined(bcryptprimitives)
/* Rust's source of random bytes. */
__declspec(dllexport) BOOL ProcessPrng(BYTE *bytes, SIZE_T count) {
    return RtlGenRandom(bytes, (ULONG)count);
}
#endif
