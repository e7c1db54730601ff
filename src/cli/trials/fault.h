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

/* A word for scripts. */
const char *cli_fault_code(cli_fault fault);

/* What happened and how to mend it, for people. */
const char *cli_fault_reason(cli_fault fault);

#endif
