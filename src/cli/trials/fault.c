#include "cli/trials/fault.h"

static const struct {
    const char *code, *reason;
} faults[CLI_FAULT_COUNT] = {
    [CLI_FAULT_NONE] = {"", ""},
    [CLI_FAULT_SINKS] = {"sinks", "it does not float; lower its mass, or give it more to float by"},
    [CLI_FAULT_UNSTABLE] = {"unstable",
                            "it capsizes at rest; lower its center_of_mass, or widen it"},
    [CLI_FAULT_NO_PROPELLER] = {"no_propeller", "it has no propeller that follows the throttle"},
    [CLI_FAULT_DRY_PROPELLER] = {"dry_propeller",
                                 "its propeller is dry at rest; put it below the waterline"},
    [CLI_FAULT_NO_STEERING] = {"no_steering",
                               "it has no steering; give a wet foil or propeller a steer angle"},
    [CLI_FAULT_NO_SAILS] = {"no_sails", "it has no sails"},
    [CLI_FAULT_NO_RIGHTING] = {"no_righting", "nothing rights it when it heels"},
    [CLI_FAULT_CAPSIZES] = {"capsizes", "it capsizes; lower its center_of_mass, or drive it less"},
    [CLI_FAULT_DIVES] = {"dives", "it is driven under; give it more freeboard, or drive it less"},
    [CLI_FAULT_LOST] = {"lost", "it is thrown out of the world; its forces are too great for it"},
    [CLI_FAULT_NO_HEADWAY] = {"no_headway", "it makes no headway along +x"},
    [CLI_FAULT_OFF_COURSE] = {"off_course", "its rudder cannot hold the course"},
    [CLI_FAULT_NEVER_TURNS] = {"never_turns", "it never turns that far; give it more rudder"},
    [CLI_FAULT_NEVER_CHECKS] = {"never_checks",
                                "opposite rudder never checks its swing; give it more fin aft"},
    [CLI_FAULT_NEVER_STOPS] = {"never_stops", "it never stops; give a propeller more reverse"},
    [CLI_FAULT_NEVER_SWINGS] = {"never_swings",
                                "its roll is damped too heavily to swing past its rest"},
    [CLI_FAULT_NEVER_SETTLES] = {"never_settles", "it never settles to a steady motion"},
};

const char *cli_fault_code(cli_fault fault)
{
    return faults[fault].code;
}

const char *cli_fault_reason(cli_fault fault)
{
    return faults[fault].reason;
}
