/* Content travels as one stream of items, each after its size, cut into blocks that are compressed
 * one by one. */
#ifndef SW_NET_ITEM_STREAM_H
#define SW_NET_ITEM_STREAM_H

#define SW_ITEM_PREFIX 4     /* bytes of an item's size, little-endian */
#define SW_BLOCK_BYTES 32768 /* before compression, at most */

#endif
