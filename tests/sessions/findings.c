/* Sessions that once failed, as they were shrunk. */
#include <stdlib.h>

#include "content/file.h"
#include "tests/sessions/outcome.h"
#include "tests/support/test.h"

static const char *const names[] = {
    "tests/sessions/found/rider-outweighs-its-deck.yaml",
    "tests/sessions/found/crate-between-tangled-hulls.yaml",
    "tests/sessions/found/tangled-hulls-bounce.yaml",
    "tests/sessions/found/kinematic-joint-into-ground.yaml",
    "tests/sessions/found/person-near-a-spinning-shot.yaml",
    "tests/sessions/found/winch-into-a-wedge.yaml",
    "tests/sessions/found/joints-between-pins.yaml",
    "tests/sessions/found/cargo-between-pinned-hulls.yaml",
    "tests/sessions/found/ball-between-pinned-hulls.yaml",
    "tests/sessions/found/ball-just-past-a-rim.yaml",
    "tests/sessions/found/steered-bodies-take-the-budget.yaml",
    "tests/sessions/found/steered-bodies-starve-a-wreck.yaml",
    "tests/sessions/found/meshes-grow-inside-each-other.yaml",
    "tests/sessions/found/disc-rocks-into-a-deck.yaml",
    "tests/sessions/found/thrown-disc-rocks-into-a-slab.yaml",
    "tests/sessions/found/disc-rocks-through-a-mesh.yaml",
    "tests/sessions/found/disc-pressed-by-a-hull.yaml",
    "tests/sessions/found/drum-between-slabs.yaml",
    "tests/sessions/found/disc-in-a-spinning-hull.yaml",
    "tests/sessions/found/plank-along-a-sheets-border.yaml",
};

TEST_LOOP(a_session_that_once_failed_passes, SW_COUNT(names))
{
    static session playing;
    uint8_t *text;
    size_t size;
    ASSERT_OK(
        sw_file_read(test_source_path(names[_i]), sizeof playing.parts, &text, &size, &error));
    session_add(&playing, (const char *)text);
    free(text);
    const outcome found = session_try(&playing, test_scratch_path(""), 100);
    REQUIRE(found.verdict == PASSED, "%s: %s: %s", names[_i], verdict_names[found.verdict],
            found.message);
}
