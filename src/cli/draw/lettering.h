/* Single-stroke lettering, so that figures need no font on the machine. */
#ifndef SW_CLI_DRAW_LETTERING_H
#define SW_CLI_DRAW_LETTERING_H

#include "cli/draw/canvas.h"

typedef enum cli_align { CLI_ALIGN_LEFT, CLI_ALIGN_CENTRE, CLI_ALIGN_RIGHT } cli_align;

typedef struct cli_type {
    double size; /* the height of a capital, in pixels */
    cli_colour colour;
    cli_align align;
    bool halo; /* a pale outline, for text over a map */
} cli_type;

/* `at` is half way up a capital. A character that has no glyph is drawn as a box. */
void cli_draw_text(cli_canvas *canvas, cli_point at, cli_type type, const char *format, ...)
    SW_PRINTF(4, 5);

#endif
