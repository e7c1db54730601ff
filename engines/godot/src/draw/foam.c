#include "draw/foam.h"

#include <string.h>

#include "kernel/vec.h"

#define LIFE 6.0     /* seconds */
#define SLOWEST 1.2F /* m/s */
#define WIDEST 24.0  /* metres of radius, which bounds the cost of a mark */
#define TEXEL (2.0 * SW_FOAM_REACH / SW_FOAM_SIDE)

static double smoothstep(double from, double to, double x)
{
    return sw_ease(sw_clamp((x - from) / (to - from), 0.0, 1.0));
}

void sw_foam_add(sw_foam *foam, sw_foam_mark mark)
{
    const double distance = hypot(mark.x - foam->middle[0], mark.z - foam->middle[1]);
    if (mark.speed > SLOWEST && mark.radius >= 0.0F && distance < 2.0 * SW_FOAM_REACH) {
        foam->marks[foam->added++ % SW_FOAM_MARKS] = mark;
    }
}

static int texel_at(double place)
{
    return (int)sw_clamp(ceil(place), 0.0, SW_FOAM_SIDE);
}

/* A disc that widens and fades as it ages. */
static void stamp(sw_foam *foam, const sw_foam_mark *mark, double age)
{
    const double metres = 0.3 + 0.6 * mark->radius + 0.3 * sqrt(sw_min(mark->speed, 1.0e3) * age);
    const double radius = sw_min(metres, WIDEST) / TEXEL;
    const double white = 255.0 * 0.75 * smoothstep(0.8, 5.0, mark->speed) *
                         smoothstep(0.0, 0.25, age) * (1.0 - age / LIFE);
    const double x = (mark->x - foam->middle[0] + SW_FOAM_REACH) / TEXEL - 0.5;
    const double z = (mark->z - foam->middle[1] + SW_FOAM_REACH) / TEXEL - 0.5;
    const double per_square = 1.0 / (radius * radius);
    const int first = texel_at(x - radius), end = texel_at(x + radius);
    for (int row = texel_at(z - radius), last = texel_at(z + radius); row < last; row++) {
        for (int column = first; column < end; column++) {
            const double out = ((column - x) * (column - x) + (row - z) * (row - z)) * per_square;
            const double inside = sw_max(1.0 - out, 0.0);
            const uint8_t value = (uint8_t)(white * sw_ease(inside));
            uint8_t *texel = &foam->map[row][column];
            *texel = value > *texel ? value : *texel;
        }
    }
}

bool sw_foam_draw(sw_foam *foam, double x, double z, double seconds)
{
    foam->middle[0] = TEXEL * round(x / TEXEL);
    foam->middle[1] = TEXEL * round(z / TEXEL);
    bool any = false;
    for (uint64_t i = 0; i < foam->added && i < SW_FOAM_MARKS; i++) {
        const double age = seconds - foam->marks[i].born;
        if (age >= 0.0 && age < LIFE) {
            if (!any) {
                memset(foam->map, 0, sizeof foam->map);
            }
            any = true;
            stamp(foam, &foam->marks[i], age);
        }
    }
    return any;
}
