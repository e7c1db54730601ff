/* A game's own values, such as health, team and score, on the world, a body or a player. They are
 * set by SW_COMMAND_SET_VALUE, recorded, and replicated when they change. */
#ifndef SEAWAY_VALUE_H
#define SEAWAY_VALUE_H

#include <seaway/base.h>

/* The most values on one holder. */
#define SW_MAX_VALUES 256

/* The most bytes in a value's text, without its terminator. */
#define SW_MAX_VALUE_TEXT 4096

/* In place of an ID, when walking values: every holder of that kind. */
#define SW_EVERY_HOLDER UINT64_MAX

/* What a value is on. A body's values go when it does. A player's stay, whether or not it is
 * connected. */
typedef enum sw_holder_kind { SW_HOLDER_WORLD, SW_HOLDER_BODY, SW_HOLDER_PLAYER } sw_holder_kind;

/* Which of `number`, `boolean` and `text` an sw_value holds. */
typedef enum sw_value_type {
    SW_VALUE_NONE, /* it is removed */
    SW_VALUE_NUMBER,
    SW_VALUE_BOOLEAN,
    SW_VALUE_TEXT
} sw_value_type;

/* Who is sent a value. Admins always are. A body's owners are the players who may steer it, and a
 * player owns itself. A holder's team is its value named "team"; a body without one is on the teams
 * of its owners. The world has neither owner nor team. */
typedef enum sw_audience {
    SW_AUDIENCE_SAME, /* in a command: the one that the value has, or all for a new value */
    SW_AUDIENCE_ALL,
    SW_AUDIENCE_TEAM, /* the holder's team, and its owners */
    SW_AUDIENCE_OWNER,
    SW_AUDIENCE_SERVER /* no player */
} sw_audience;

/* One named value of one holder: as it is read, or as SW_COMMAND_SET_VALUE is to set it. */
typedef struct sw_value {
    sw_holder_kind holder;
    sw_value_type type;
    uint64_t id; /* of the body or player; 0 for the world */
    /* With SW_VALUE_NONE, "" in a command removes all of the holder's values. */
    char name[SW_NAME_SIZE];
    double number; /* finite */
    /* UTF-8, with no control character but tab, line feed and carriage return. A command copies
     * it. What Seaway gives is terminated, and is "" for another type. */
    const char *text;
    uint32_t text_size; /* bytes; in a command, 0 means up to its terminator */
    sw_audience audience;
    uint64_t tick; /* the first that showed it as it is; not read from a command */
    bool boolean;
    /* In a command with SW_VALUE_NUMBER: `number` is added to the value, which counts as 0 if it is
     * absent. No increment is lost to another, whoever gives them. */
    bool increment;
    uint8_t reserved[22];
} sw_value;

#endif
