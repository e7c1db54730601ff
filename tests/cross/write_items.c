/* Writes a world file to standard output in the form that from_items.c reads. */
#include <stdio.h>

#include "tests/cross/cross.h"

int main(int argc, char **argv)
{
    static cross_scene scene;
    sw_error error = {.message = "usage: write-items WORLD >ITEMS"};
    if (argc != 2 || cross_open(argv[1], &scene, &error) != SW_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    fwrite(&scene.count, sizeof scene.count, 1, stdout);
    fwrite(scene.bodies, sizeof *scene.bodies, scene.count, stdout);
    for (size_t i = 0; i < sw_world_item_count(scene.world); i++) {
        const sw_item *item = sw_world_item(scene.world, i);
        const uint32_t size = (uint32_t)item->bundle_size;
        fwrite(&size, sizeof size, 1, stdout);
        fwrite(item->bundle, 1, size, stdout);
    }
    sw_world_destroy(scene.world);
    return fflush(stdout) != 0 || ferror(stdout);
}
