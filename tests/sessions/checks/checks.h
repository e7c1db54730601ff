/* What must hold in every session. Each `check` is called after every tick, unless it says
 * otherwise, and each `forget` after a restart. */
#ifndef SW_TESTS_SESSIONS_CHECKS_CHECKS_H
#define SW_TESTS_SESSIONS_CHECKS_CHECKS_H

#include "tests/sessions/play.h"

/* states.c */
void check_finite(const game *g);
void note_features(const game *g);

/* passages.c */
void check_passages(const game *g);
void forget_passages(void);

/* Whether the last step had to move the body out of something that it was put in. */
bool is_being_freed(uint32_t slot);

/* energy.c. The second judges the last ticks of a session. */
void check_energy(const game *g);
void judge_energy(const game *g);
void forget_energy(void);

/* heap.c. The last is for when all has been destroyed. */
void watch_heap(void);
void check_heap(void);
void check_heap_is_empty(void);

/* views.c. The first is for each of a client's frames, and the last for when it has settled. */
void check_frame(const game *g, sw_client *client);
bool is_of_this_server(const game *g, const sw_client *client);
sw_v3 choose_viewpoint(const game *g);
void note_views(const game *g, bool lately);
bool corrections_have_faded(const game *g);
void check_view(const game *g, sw_client *client);

/* answers.c */
enum { QUESTION_ITEMS = 4 };

typedef struct question {
    sw_query query;
    double numbers[6 * QUESTION_ITEMS];
} question;

void question_make(const game *g, const part_keys *keys, question *made);
void check_answer(const game *g, const question *asked, const sw_reply *reply, bool sees_all);

#endif
