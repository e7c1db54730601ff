#include "tests/sessions/tally.h"

#include <inttypes.h>

#include "kernel/tables/commands.h"

const char *const feature_names[FEATURE_COUNT] = {FEATURES(AS_NAME)};

void tally_add(tally *all, uint64_t seed, const outcome *one)
{
    all->sessions++;
    all->verdicts[one->verdict]++;
    for (int a = 0; a < FEATURE_COUNT; a++) {
        for (int b = 0; b < FEATURE_COUNT; b++) {
            all->together[a][b] += one->features >> a & one->features >> b & 1;
        }
    }
    for (int kind = 0; kind < SW_COMMAND_KIND_END; kind++) {
        all->commands[kind] += one->commands >> kind & 1;
    }
    all->effort.body_ticks += one->effort.body_ticks;
    all->effort.budgeted += one->effort.budgeted;
    all->effort.pair_ticks += one->effort.pair_ticks;
    all->effort.exact_claims += one->effort.exact_claims;
    all->effort.bodies_agreed += one->effort.bodies_agreed;
    all->effort.answers += one->effort.answers;
    all->effort.ticks_verified += one->effort.ticks_verified;
    all->most_bytes = one->most_bytes > all->most_bytes ? one->most_bytes : all->most_bytes;
    all->cpu_seconds += one->cpu_seconds;
    if (one->cpu_seconds > all->slowest) {
        all->slowest = one->cpu_seconds;
        all->slowest_seed = seed;
    }
}

static void print_pairs(const tally *all, FILE *to)
{
    int met = 0, rarest[2] = {0, 1};
    for (int a = 0; a < FEATURE_COUNT; a++) {
        for (int b = a + 1; b < FEATURE_COUNT; b++) {
            met += all->together[a][b] > 0;
            if (all->together[a][b] < all->together[rarest[0]][rarest[1]]) {
                rarest[0] = a;
                rarest[1] = b;
            }
        }
    }
    fprintf(to, "\nPairs of features that met: %d of %d; the rarest, %s with %s, in %" PRIu64 "\n",
            met, FEATURE_COUNT * (FEATURE_COUNT - 1) / 2, feature_names[rarest[0]],
            feature_names[rarest[1]], all->together[rarest[0]][rarest[1]]);
}

void tally_print(const tally *all, FILE *to)
{
    fprintf(to, "Sessions in which each feature acted:");
    for (int i = 0; i < FEATURE_COUNT; i++) {
        fprintf(to, "%s%-10s%6" PRIu64, i % 5 ? "   " : "\n  ", feature_names[i],
                all->together[i][i]);
    }
    print_pairs(all, to);
    fprintf(to, "Sessions that carried out each command:");
    for (sw_command_kind kind = SW_COMMAND_SPAWN; kind < SW_COMMAND_PARCEL; kind++) {
        fprintf(to, "%s%-14s%6" PRIu64, (kind - 1) % 4 ? "   " : "\n  ",
                sw_command_type_of(kind)->name, all->commands[kind]);
    }
    const effort *e = &all->effort;
    fprintf(to,
            "\nJudged: the energy of %" PRIu64 " of %" PRIu64 " steps of bodies, %" PRIu64
            " steps of near pairs,\n  %" PRIu64 " exact states, %" PRIu64
            " settled bodies, %" PRIu64 " answers and %" PRIu64 " recorded ticks\n",
            e->budgeted, e->body_ticks, e->pair_ticks, e->exact_claims, e->bodies_agreed,
            e->answers, e->ticks_verified);
    fprintf(to,
            "Cost: %.3f s of processor time a session, %.2f s for seed %" PRIu64
            "; at most %.1f MB\n",
            all->cpu_seconds / (double)all->sessions, all->slowest, all->slowest_seed,
            (double)all->most_bytes / 1e6);
    fprintf(to, "Of %" PRIu64 " sessions:", all->sessions);
    for (int i = 0; i < VERDICT_COUNT; i++) {
        if (all->verdicts[i] > 0) {
            fprintf(to, "  %s %" PRIu64, verdict_names[i], all->verdicts[i]);
        }
    }
    fputc('\n', to);
}
