/* Why a trial, or one run of it, gave no figures. */
#ifndef SW_CLI_TRIALS_FAULT_H
#define SW_CLI_TRIALS_FAULT_H

typedef enum cli_fault {
    CLI_FAULT_NONE,
    CLI_FAULT_SINKS,
    CLI_FAULT_UNSTABLE,
    CLI_FAULT_NO_PROPELLER,
    CLI_FAULT_DRY_PROPELLER,
    CLI_FAULT_NO_STEERING,
    CLI_FAULT_NO_SAILS,
    CLI_FAULT_NO_RIGHTING,
    CLI_FAULT_CAPSIZES,
    CLI_FAULT_DIVES,
    CLI_FAULT_LOST,
    CLI_FAULT_NO_HEADWAY,
    CLI_FAULT_OFF_COURSE,
    CLI_FAULT_NEVER_TURNS,
    CLI_FAULT_NEVER_CHECKS,
    CLI_FAULT_NEVER_STOPS,
    CLI_FAULT_NEVER_SWINGS,
    CLI_FAULT_NEVER_SETTLES,
    CLI_FAULT_COUNT
} cli_fault;

typedef struct cli_fault_text {
    const char *code;   /* a word for scripts */
    const char *reason; /* what happened and how to mend it, for people */
} cli_fault_text;

extern const cli_fault_text cli_faults[CLI_FAULT_COUNT];

#endif
