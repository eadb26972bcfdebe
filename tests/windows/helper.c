/* What other programs on Windows do to a file.
 *   helper hold FILE      keeps it open, as a viewer does, until standard input ends
 *   helper show FILE      prints its attributes and its security
 *   helper hide FILE */
#include <windows.h>

#include <sddl.h>
#include <stdio.h>
#include <string.h>

static int hold(const char* file) {
    if (CreateFileA(file, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL) ==
        INVALID_HANDLE_VALUE)
        return 1;
    puts("held");
    fflush(stdout);
    getchar();
    return 0;
}

static int show(const char* file) {
    const SECURITY_INFORMATION parts = OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
    char security[4096];
    char* text = NULL;
    DWORD size = 0;
    if (!GetFileSecurityA(file, parts, security, sizeof security, &size) ||
        !ConvertSecurityDescriptorToStringSecurityDescriptorA(security, 1, parts, &text, NULL))
        return 1;
    printf("%lx %s\n", GetFileAttributesA(file), text);
    return 0;
}

int main(int argc, char** argv) {
    if (argc != 3)
        return 2;
    if (strcmp(argv[1], "hide") == 0)
        return !SetFileAttributesA(argv[2], FILE_ATTRIBUTE_HIDDEN);
    return strcmp(argv[1], "hold") == 0 ? hold(argv[2]) : show(argv[2]);
}
