/* Single-stroke lettering, so that figures need no font on the machine. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "cli/draw/draw.h"

enum { BASELINE = 2, CAPITAL = 7, SPACE = 2 };

/* Each word is a stroke through points of two digits, x then y. y runs up from 0, the descender,
 * through 2, the baseline, and 7, the top of small letters, to 9, the top of capitals. */
/* clang-format off */
static const char *const glyphs[128] = {
    [' '] = "", ['!'] = "0905 0202", ['"'] = "0907 2927", ['#'] = "1229 3249 0444 0757",
    ['%'] = "0259 0919180809 4353524243", ['\''] = "0907", ['('] = "2918060412 1221",
    [')'] = "0918262412 1201", ['+'] = "0545 2327", ['='] = "0444 0646", [','] = "1201",
    ['-'] = "0535", ['.'] = "0202", ['/'] = "0139", [':'] = "0202 0606", [';'] = "1201 1616",
    ['_'] = "0141", ['?'] = "08193948472524 2222", ['0'] = "120308193948433212", ['1'] = "182922 1232",
    ['2'] = "08193948470242", ['3'] = "08193948473626 364543321203", ['4'] = "32390444",
    ['5'] = "490906364543321203", ['6'] = "392918070312324345361605", ['7'] = "094912",
    ['8'] = "16070819394847361605031232434536", ['9'] = "122233444839190806153546",
    ['A'] = "023962 1454", ['B'] = "02093948473606 3645433202", ['C'] = "584929180704132242 4253",
    ['D'] = "0209394857544332 3202", ['E'] = "49090242 0636", ['F'] = "490902 0636",
    ['G'] = "584929180704132242 42535535", ['H'] = "0209 5259 0656", ['I'] = "0209",
    ['J'] = "3933221203", ['K'] = "0209 4905 1642", ['L'] = "090242", ['M'] = "0209336962",
    ['N'] = "02095259", ['O'] = "2213040718293948575443 433222", ['P'] = "02093948463505",
    ['Q'] = "2213040718293948575443 433222 3451", ['R'] = "02093948463505 2542",
    ['S'] = "4839190807163645433212 1203", ['T'] = "0969 3932", ['U'] = "0904132232435459",
    ['V'] = "093269", ['W'] = "0922496289", ['X'] = "0259 0952", ['Y'] = "093569 3532",
    ['Z'] = "09590252", ['a'] = "17374642 45150403122243", ['b'] = "0902 0617374643321203",
    ['c'] = "4637170603123243", ['d'] = "4942 4637170603123243", ['e'] = "43321203061737464505",
    ['f'] = "39291812 0737", ['g'] = "4741301001 4637170603123243", ['h'] = "0902 0617374642",
    ['i'] = "0702 0909", ['j'] = "171100 1919", ['k'] = "0902 3704 1532", ['l'] = "090312",
    ['m'] = "0702 0617273632 3647576662", ['n'] = "0702 0617374642", ['o'] = "120306173746433212",
    ['p'] = "0700 0617374643321203", ['q'] = "4740 4637170603123243", ['r'] = "0702 06172737",
    ['s'] = "46371706153544433212 1203", ['t'] = "19132232 0737", ['u'] = "0703123243 4742",
    ['v'] = "072247", ['w'] = "0712365267", ['x'] = "0247 0742", ['y'] = "0722 471000",
    ['z'] = "07470242",
};
/* clang-format on */

/* NULL for the later bytes of a UTF-8 character. */
static const char *glyph_of(char c)
{
    const unsigned char code = (unsigned char)c;
    if ((code & 0xC0) == 0x80) {
        return NULL;
    }
    return code < SW_COUNT(glyphs) && glyphs[code] ? glyphs[code] : "0208484202";
}

static double advance_of(const char *glyph)
{
    int width = glyph && !glyph[0] ? SPACE : 0;
    for (const char *at = glyph; at && *at; at += *at == ' ' ? 1 : 2) {
        width = *at - '0' > width ? *at - '0' : width;
    }
    return glyph ? width + 2.0 : 0.0;
}

static cli_point place(const char *digits, cli_point origin, double unit)
{
    return (cli_point){origin.x + (digits[0] - '0') * unit,
                       origin.y - (digits[1] - '0' - BASELINE) * unit};
}

static void draw_strokes(cli_canvas *canvas, const char *text, cli_point origin, double unit,
                         cli_pen pen)
{
    for (; *text; text++) {
        const char *glyph = glyph_of(*text);
        for (const char *at = glyph; at && *at; at += *at == ' ' ? 1 : 2) {
            if (at[0] != ' ' && at[2] > ' ') {
                cli_draw_line(canvas, place(at, origin, unit), place(at + 2, origin, unit), pen);
            }
        }
        origin.x += advance_of(glyph) * unit;
    }
}

void cli_draw_text(cli_canvas *canvas, cli_point at, cli_font type, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    const double unit = type.size / CAPITAL;
    double width = -2.0 * unit;
    for (const char *c = text; *c; c++) {
        width += advance_of(glyph_of(*c)) * unit;
    }
    const cli_point origin = {at.x - width * (int)type.align / 2.0,
                              floor(at.y + type.size / 2.0) + 0.5};
    const double weight = 0.4 + type.size / 12.0;
    if (type.halo) {
        draw_strokes(canvas, text, origin, unit, (cli_pen){CLI_PAPER, weight + 3.5});
    }
    draw_strokes(canvas, text, origin, unit, (cli_pen){type.colour, weight});
}
