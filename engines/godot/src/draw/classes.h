/* The classes behind the add-on's drawing. */
#ifndef SW_GODOT_DRAW_CLASSES_H
#define SW_GODOT_DRAW_CLASSES_H

#include "binding/class.h"

extern const gd_class sw_survey_class, sw_sail_class;

#endif
