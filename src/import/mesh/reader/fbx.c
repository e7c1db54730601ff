/* FBX states its unit and its axes among its global settings. */
#include <string.h>

#include "import/mesh/reader/reader.h"

sw_status sw_fbx_prepare(sw_scene_source *source, sw_error *error)
{
    static const char mark[] = "Kaydara FBX Binary";
    sw_memory_file *file = source->files.at;
    memcpy(file->name, "mesh.fbx", sizeof "mesh.fbx");
    const bool binary = file->size >= strlen(mark) && memcmp(file->bytes, mark, strlen(mark)) == 0;
    return binary ? SW_OK : sw_memory_file_decode(file, error);
}

static double setting(const struct aiScene *scene, const char *key, double usual)
{
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned i = 0; all && i < all->mNumProperties; i++) {
        const struct aiMetadataEntry value = all->mValues[i];
        if (strcmp(all->mKeys[i].data, key) == 0) {
            return value.mType == AI_INT32    ? (double)*(const int32_t *)value.mData
                   : value.mType == AI_FLOAT  ? (double)*(const float *)value.mData
                   : value.mType == AI_DOUBLE ? *(const double *)value.mData
                                              : usual;
        }
    }
    return usual;
}

sw_status sw_fbx_read_settings(const struct aiScene *scene, sw_scene_source *source,
                               sw_error *error)
{
    /* Which of the file's axes are our x, y and z. */
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    unsigned used = 0;
    for (int ours = 0; ours < 3; ours++) {
        const double theirs = setting(scene, keys[ours][0], ours);
        if (theirs >= 0 && theirs <= 2) {
            double image[3] = {0};
            image[ours] = setting(scene, keys[ours][1], 1) < 0 ? -1 : 1;
            source->upright.axes[(int)theirs] = sw_v3_load(image);
            used |= 1U << (int)theirs;
        }
    }
    if (used != 7) {
        return sw_fail(error, SW_MALFORMED,
                       "its UpAxis, FrontAxis and CoordAxis are not three different axes");
    }
    const double centimetres = setting(scene, "UnitScaleFactor", 1);
    if (!(centimetres > 0 && isfinite(centimetres))) {
        return sw_fail(error, SW_MALFORMED, "its UnitScaleFactor is %g, and must be above 0",
                       centimetres);
    }
    source->metres = centimetres / 100;
    return SW_OK;
}
