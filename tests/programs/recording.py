"""A reader and writer of recordings, written from docs/recording-format.md alone."""

import ctypes
import dataclasses
import struct

HEAD, ITEMS, TICKS, CHECKPOINT, STATE, END = range(1, 7)
TRACK, IDS, RIGHTS, ESTIMATE = range(1, 5)
PREAMBLE = b"\x89SEAWAY\n" + struct.pack("<I", 2)
HEADER = struct.Struct("<4sIIIQQIIQ")

_zstd = ctypes.CDLL("libzstd.so.1")
_xxhash = ctypes.CDLL("libxxhash.so.0")
_xxhash.XXH3_64bits.restype = ctypes.c_uint64
_size = ctypes.c_size_t


def checksum(data):
    return _xxhash.XXH3_64bits(data, _size(len(data)))


def decompress(frame, most):
    payload = ctypes.create_string_buffer(most)
    size = _zstd.ZSTD_decompress(payload, _size(most), frame, _size(len(frame)))
    assert size >= 0
    return payload.raw[:size]


@dataclasses.dataclass
class Chunk:
    kind: int
    items: int
    first_tick: int
    last_tick: int
    payload: bytes
    offset: int


def read(path):
    data = path.read_bytes()
    assert data.startswith(PREAMBLE)
    chunks, at = [], len(PREAMBLE)
    while at < len(data):
        mark, kind, number, items, first, last, stored, plain, check = HEADER.unpack_from(data, at)
        start = at + HEADER.size + 8
        frame = data[start:start + stored]
        assert (mark, number, check) == (b"SWCK", len(chunks), checksum(frame))
        assert data[start - 8:start] == struct.pack("<Q", checksum(data[at:start - 8]))
        payload = decompress(frame, plain)
        assert len(payload) == plain
        chunks.append(Chunk(kind, items, first, last, payload, at))
        at = start + stored
    return chunks


def write(path, chunks):
    data = PREAMBLE
    for number, chunk in enumerate(chunks):
        plain = len(chunk.payload)
        room = ctypes.create_string_buffer(2 * plain + 100)
        stored = _zstd.ZSTD_compress(room, _size(len(room)), chunk.payload, _size(plain), 1)
        frame = room.raw[:stored]
        header = HEADER.pack(b"SWCK", chunk.kind, number, chunk.items, chunk.first_tick,
                             chunk.last_tick, stored, plain, checksum(frame))
        data += header + struct.pack("<Q", checksum(header)) + frame
    path.write_bytes(data)
    return path


def hashes(chunks):
    """The hash of each tick, by tick."""
    found = {}
    for chunk in (each for each in chunks if each.kind == TICKS):
        at = 0
        for tick in range(chunk.first_tick, chunk.last_tick + 1):
            found[tick] = "%016x" % struct.unpack_from("<Q", chunk.payload, at)
            at += 8
            for _ in ("commands", "detail", "sections"):
                at += 4 + struct.unpack_from("<I", chunk.payload, at)[0]
    return found


def session_offset(head):
    """Where the session ID lies in a head's payload, after its two blocks of text."""
    at = 24
    for _ in ("release", "solver"):
        at += 4 + struct.unpack_from("<I", head.payload, at)[0]
    return at


def section_kinds(chunks):
    """The kinds of section that any tick or checkpoint has."""
    def block(data, at):
        end = at + 4 + struct.unpack_from("<I", data, at)[0]
        return data[at + 4:end], end

    kinds = set()
    for chunk in (each for each in chunks if each.kind in (TICKS, CHECKPOINT)):
        at = 0
        for _ in range(chunk.first_tick, chunk.last_tick + 1):
            at += 8
            for _ in range(3 if chunk.kind == TICKS else 1):
                sections, at = block(chunk.payload, at)
            while sections:
                kinds.add(sections[0])
                sections = sections[block(sections, 1)[1]:]
    return kinds
