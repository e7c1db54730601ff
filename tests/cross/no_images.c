/* The cross builds link statically, and leave out the readers of three image formats with the
 * dozen libraries behind them. Those only unpack samples; the arithmetic on them is linked. */
#include "import/heightmap/formats.h"

#define LEFT_OUT(reader)                                                                           \
    sw_status reader(const sw_heightmap_file *file, sw_terrain *terrain, sw_error *error)          \
    {                                                                                              \
        (void)file, (void)terrain;                                                                 \
        return sw_fail(error, SW_INVALID, "this build reads no BMP, TIFF or EXR");                 \
    }

LEFT_OUT(sw_heightmap_read_bmp)
LEFT_OUT(sw_heightmap_read_exr)
LEFT_OUT(sw_heightmap_read_tiff)
