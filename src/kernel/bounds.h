/* The limits on a world. Input past one is refused with SW_LIMIT and the limit's name. */
#ifndef SW_KERNEL_BOUNDS_H
#define SW_KERNEL_BOUNDS_H

#define SW_MAX_DISTANCE 1.0e6 /* metres from the origin, along each axis */
#define SW_MAX_SPEED 1.0e3    /* m/s */
#define SW_MAX_SPIN 1.0e3     /* rad/s */
#define SW_STANDSTILL 1.0e-9F /* m/s and rad/s, below which motion stops */
#define SW_MAX_SECONDS 1.0e9  /* that a blend, a tide or a storm takes */
#define SW_MAX_TICK (1ULL << 52)
#define SW_MAX_ID ((1ULL << 53) - 1) /* of a body, joint or player: what JSON holds exactly */
#define SW_MIN_TICK_RATE 20
#define SW_MAX_TICK_RATE 240
#define SW_MAX_WAVES 64
#define SW_MAX_BLENDED_SEAS 3
#define SW_MAX_STORMS_OVER_POINT 4
#define SW_MAX_BODIES 100000
#define SW_MAX_JOINTS 100000
#define SW_MAX_LEVER 1.0e4       /* metres along each axis from a body to a joint's anchor on it */
#define SW_MAX_ROPE 1.0e5        /* metres */
#define SW_MAX_JOINT_LOAD 1.0e15 /* a breaking or stall force, a stiffness or a motor's torque */
#define SW_MIN_STIFFNESS 1.0e-3  /* N/m */
#define SW_MAX_MOTOR_SPEED 3.6e4 /* degrees a second */
#define SW_MAX_REGIONS 4096
#define SW_MAX_CLIENTS 1024
#define SW_MAX_WORLD_FILE (32U << 20)
#define SW_MAX_WORLD_DEPTH 32
#define SW_MAX_NAMED_CONTENT 65535 /* models, seas or waters in a world file, each */
#define SW_MAX_FILE_CHANGES 200000 /* timeline entries in one list of a world file */
#define SW_MAX_MESH_TRIANGLES 1000000
#define SW_MAX_HEIGHTMAP_SIDE 8193
#define SW_MAX_HULL_TRIANGLES 512
#define SW_MAX_COLLIDERS 16 /* in one model */
#define SW_MAX_PONTOONS 64
#define SW_MAX_QUERY_POINTS 4096

/* A body's ID is a slot's index in its low bits and the slot's generation, from 1, above them. */
#define SW_SLOT_BITS 17
#define SW_MAX_SLOT ((1U << SW_SLOT_BITS) - 1)
#define SW_SLOT_OF(id) ((uint32_t)((id)&SW_MAX_SLOT))

#endif
