#include "import/shape/shells.h"

#include "import/shape/reduce.h"
#include "import/shape/resample.h"
#include "import/shape/unite.h"

static sw_status reduce_and_unite(sw_shells *shells, sw_error *error)
{
    SW_TRY(sw_mesh_reduce(&shells->coarse, SW_MAX_UNITED_TRIANGLES, &shells->reduced, error));
    sw_mesh_copy(&shells->united, &shells->coarse);
    SW_TRY(sw_mesh_status(&shells->united, error));
    return sw_mesh_unite(&shells->united, error);
}

sw_status sw_shells_unite(sw_shells *shells, const char *name, sw_notes *notes, sw_error *error)
{
    const sw_status status = reduce_and_unite(shells, error);
    if (status != SW_LIMIT) {
        return status;
    }
    const double size = sw_extent_diagonal(sw_mesh_extent(&shells->original));
    SW_TRY(sw_mesh_resample(&shells->original, error));
    sw_mesh_copy(&shells->coarse, &shells->original);
    SW_TRY(reduce_and_unite(shells, error));
    sw_notes_warn(notes,
                  "%s has too many parts or crossings to unite exactly, so it was resampled and "
                  "lost detail under about %.2g m; simplify it, or state a `hull`",
                  name, size / SW_RESAMPLED_CELLS);
    return SW_OK;
}

void sw_shells_free(sw_shells *shells)
{
    sw_mesh_free(&shells->original);
    sw_mesh_free(&shells->coarse);
    sw_mesh_free(&shells->united);
}
