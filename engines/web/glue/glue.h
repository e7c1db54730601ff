/* What the WebAssembly module shows to the JavaScript in ../lib. Each instance of the module holds
 * one client, so its state is global.
 *
 * IDs and times cross as doubles. Structs cross by their schemas, which describe.c hands over, so
 * the JavaScript repeats no offset and no enum's number. */
#ifndef SW_WEB_GLUE_H
#define SW_WEB_GLUE_H

#include "engines/common/common.h"

/* lib/module.d.ts declares these for the other side, so they have no prototypes here. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#ifdef __wasm__
#define SW_EXPORT(name) __attribute__((export_name(#name)))
#define SW_IMPORT(name) __attribute__((import_module("seaway"), import_name(#name)))
#else
#define SW_EXPORT(name)
#define SW_IMPORT(name)
#endif

/* Rows that only JavaScript reads: a pointer to text, and any other pointer or size. */
#define SW_TEXT(owner, member) SW_MEMBER(owner, member, PATH)
#define SW_WORD(owner, member) SW_MEMBER(owner, member, U32)

extern sw_client *sw_web_client;
extern sw_error sw_web_error; /* why the last export that gave a status failed */

extern const sw_schema sw_web_options_schema, sw_web_frame_schema, sw_web_value_schema,
    sw_web_message_schema;                 /* client.c */
extern const sw_schema sw_web_body_schema; /* bodies.c */
extern const sw_schema sw_web_shot_schema, sw_web_ripples_schema, sw_web_field_schema; /* water.c */
extern const sw_schema sw_web_model_schema, sw_web_mesh_schema, sw_web_terrain_schema,
    sw_web_layer_schema, sw_web_tile_schema; /* content.c */
extern const sw_schema sw_web_reply_schema;  /* requests.c */

/* bodies.c: the bodies in view, as records of sw_web_body_schema. */
sw_status sw_web_gather_bodies(const void **records, size_t *count);

#endif
