/* Loads the add-on's DLL as Godot would: loader DLL ENTRY [MISSING]
 * It prints the name of each function that the DLL asks for, and has all but the MISSING one. */
#include <gdextension_interface.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

static const char *missing = "";

static void print_error(const char *text, const char *function, const char *file, int32_t line,
                        GDExtensionBool notify)
{
    (void)function, (void)file, (void)line, (void)notify;
    puts(text);
}

/* The entry point calls no other function. */
static GDExtensionInterfaceFunctionPtr find(const char *name)
{
    puts(name);
    return strcmp(name, missing) == 0
               ? NULL
               : (GDExtensionInterfaceFunctionPtr)(void (*)(void))print_error;
}

int main(int argc, char **argv)
{
    HMODULE library = argc > 2 ? LoadLibraryA(argv[1]) : NULL;
    const FARPROC entry = library ? GetProcAddress(library, argv[2]) : NULL;
    if (!entry) {
        fprintf(stderr, "Windows gave the error %lu\n", GetLastError());
        return 1;
    }
    missing = argc > 3 ? argv[3] : "";
    GDExtensionInitialization given = {0};
    const bool accepted =
        ((GDExtensionInitializationFunction)(void (*)(void))entry)(find, library, &given);
    puts(accepted && given.initialize && given.deinitialize ? "accepted" : "refused");
    return !FreeLibrary(library);
}
