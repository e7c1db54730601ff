/* Finds the bodies that belong with another territory, and writes their handovers. An island goes
 * where its leader is, and a leader where its region is. */
#ifndef SW_SIM_SHARE_DEPARTURES_H
#define SW_SIM_SHARE_DEPARTURES_H

#include "kernel/keymap.h"
#include "sim/share/atlas.h"
#include "sim/share/parcel.h"

/* Starts zeroed. */
typedef struct sw_departures {
    sw_sorter leaving;     /* slots, keyed by where they go */
    uint64_t destinations; /* a bit for each */
    sw_keymap handed, packed;
    sw_parcel_maker maker;
    sw_writer gift;
} sw_departures;

void sw_departures_free(sw_departures *departures);

/* Call after a step. A body stays unless its territory has a bit in `open`. False if memory ran
 * out. */
bool sw_departures_find(sw_departures *departures, const sw_sim *sim, const sw_atlas *atlas,
                        uint64_t open);

/* Writes the handover to one territory, with a gift of so many vacant slots. The simulation itself
 * must then take it, by sw_intake_handover. Gives the number of bodies. */
uint32_t sw_departures_write(sw_departures *departures, const sw_sim *sim, sw_territory to,
                             uint32_t vacancies, sw_writer *writer);

#endif
