#!/usr/bin/python3
"""Prints the C# for the client's functions, structs, enums and constants: generate.py HEADER...

Enums, and the structs in PUBLIC, get .NET's names and the headers' comments. All else is internal
and keeps its C name, for the classes in src/ to wrap.
"""

import html
import math
import os
import pathlib
import re
import subprocess
import sys
import tempfile
from typing import Any, Iterator

from pycparser import c_ast, c_parser  # type: ignore[import]

Node = Any

# These hold no pointer, so a copy is safe to keep.
PUBLIC = {
    "sw_authority": "BodyAuthority", "sw_body_pose": "BodyPose", "sw_body_state": "BodyState",
    "sw_channel": "BodyChannel", "sw_client_info": "ClientInfo", "sw_connection": "ConnectionInfo",
    "sw_controls": "BodyControls", "sw_drawn_joint": "DrawnJoint", "sw_feed_cursor": "FeedCursor",
    "sw_flotation": "Flotation", "sw_hole": "HullHole", "sw_interior_water": "InteriorWater",
    "sw_joint": "JointState", "sw_named_force": "NamedForce",
    "sw_replica_stats": "ReplicaStatistics", "sw_sample": "WaterSample",
    "sw_server_status": "ServerStatus", "sw_time": "TickTime",
}
# Those of them whose ToString is in src/.
OWN_TEXT = {"sw_controls", "sw_named_force", "sw_time"}
# Enums whose own name is too common in an engine.
RENAMED = {
    "sw_axis": "ControlAxis", "sw_client_state": "JoinState", "sw_follow": "FollowMode",
    "sw_mode": "PersonMode", "sw_motion": "BodyMotion", "sw_role": "ClientRole",
    "sw_status": "SeawayStatus", "sw_value_type": "ValueKind", "sw_when": "QueryWhen",
}
# C's sets of bits have no name, so each goes by its first constant.
FLAGS = {
    "SW_DRAWN_PREDICTED": "DrawnFlags", "SW_DURABLE": "CommandFlags",
    "SW_GRANT_STEER": "GrantRights", "SW_JOINT_LOCAL_AT": "JointFrames",
    "SW_PLACE_POSITION": "PlaceParts", "SW_SAMPLE_WET": "SampleFlags",
}
# Enums that the classes hide.
INTERNAL = {"ChangeKind", "CommandFlags", "PlaceParts", "QueryWhen", "Recipient"}
# Integers that stand for something else.
MEANINGS = {
    "sw_body_state.mode": "PersonMode", "sw_body_state.motion": "BodyMotion",
    "sw_body_state.wet": "bool", "sw_sample.flags": "SampleFlags",
}
SCALARS = {
    "bool": "bool", "char": "byte", "double": "double", "float": "float", "int": "int",
    "int8_t": "sbyte", "int32_t": "int", "size_t": "nuint", "uint8_t": "byte",
    "uint16_t": "ushort", "uint32_t": "uint", "uint64_t": "ulong", "void": "void",
}
VECTORS = {("double", 2): "DoubleXZ", ("double", 3): "Double3", ("float", 3): "Float3"}


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def identifier(name: str) -> str:
    return "@" + name if name in ("as", "base", "event", "in", "object", "out", "params") else name


def preprocess(headers: list[pathlib.Path], *options: str) -> str:
    """The headers with empty standard ones, which pycparser could not read."""
    text = "".join(f"typedef int {name};\n" for name in SCALARS if re.match(r"bool|.*_t$", name))
    text += "".join(f"#include <seaway/{header.name}>\n" for header in headers)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("stdbool.h", "stddef.h", "stdint.h"):
            pathlib.Path(folder, name).touch()
        return subprocess.run(
            ["cc", "-E", "-nostdinc", "-D__attribute__(x)=", f"-I{folder}",
             f"-I{headers[0].parents[1]}", *options, "-"],
            input=text, text=True, check=True, stdout=subprocess.PIPE).stdout


def summary(node: Node) -> Iterator[str]:
    """The comment at the end of a declaration's line, or else the one just above it."""
    lines = pathlib.Path(node.coord.file).read_text().splitlines()
    found = re.search(r"/\*(.*)\*/$", lines[node.coord.line - 1]) or re.search(
        r"^ */\*((?:(?!\*/).)*)\*/\Z", "\n".join(lines[:node.coord.line - 1]), re.S | re.M)
    if found:
        text = html.escape(" ".join(re.sub(r"\n *\*", " ", found[1]).split()), quote=False)
        yield "/// <summary>" + re.sub(r"`(.*?)`", r"<c>\1</c>", text) + "</summary>"


def number(node: Node, constants: dict[str, int]) -> int:
    return constants[node.name] if isinstance(node, c_ast.ID) else int(node.value, 0)


def braced(lines: Iterator[str] | list[str]) -> list[str]:
    return ["{", *("    " + line for line in lines), "}"]


def to_string(name: str, members: list[str]) -> str:
    """A ToString that lists the public members, as that of a record does."""
    code = "\n".join(line for line in members if not line.startswith("///"))
    listed = ", ".join(f"{each} = {{{each}}}" for each in re.findall(r"public \S+ (\w+)", code))
    return ("public override readonly string ToString() => "
            f'FormattableString.Invariant($"{name} {{{{ {listed} }}}}");')


class Binding(c_ast.NodeVisitor):  # type: ignore[misc]
    """Gathers the C# of each declaration that it visits."""

    def __init__(self) -> None:
        self.names = dict(SCALARS)
        self.constants: dict[str, int] = {}
        self.types: list[str] = []
        self.functions: list[str] = []

    def type_of(self, node: Node) -> str:
        if isinstance(node, c_ast.TypeDecl):
            return self.names[node.type.names[-1]]
        if isinstance(node.type, c_ast.FuncDecl):
            return "IntPtr"
        target = self.type_of(node.type)
        return "IntPtr" if target == "opaque" else target + "*"

    def enum(self, node: Node, c_name: str | None) -> Iterator[str]:
        members = node.values.enumerators
        prefix = os.path.commonprefix([member.name for member in members]).rpartition("_")[0]
        lines = [] if c_name else ["None = 0,"]
        value = -1
        for member in members:
            value = number(member.value, self.constants) if member.value else value + 1
            self.constants[member.name] = value
            if not member.name.endswith(("_KIND_END", "_COUNT")):
                lines += [*summary(member), f'[NativeName("{member.name}")] '
                          f"{pascal(member.name[len(prefix):])} = {value},"]
        if c_name:
            name = self.names[c_name] = RENAMED.get(c_name, pascal(c_name[3:]))
            yield from summary(node)
        elif members[0].name in FLAGS:
            name = FLAGS[members[0].name]
            yield "[Flags]"
        else:
            sys.exit(f"{node.coord}: these bits have no name in C#; add one to FLAGS in {__file__}")
        yield f"{'internal' if name in INTERNAL else 'public'} enum {name}"
        yield from braced(lines)

    def shape(self, member: Node) -> tuple[str, int]:
        """A member's type, and how many of it there are if no one type holds them all."""
        sizes, node = [], member.type
        while isinstance(node, c_ast.ArrayDecl):
            sizes.append(number(node.dim, self.constants))
            node = node.type
        kind = self.type_of(node)
        if not sizes or member.name in ("reserved", "padding"):
            return kind, math.prod(sizes) if sizes else 0
        if (kind, sizes[-1]) in VECTORS:
            kind = VECTORS[kind, sizes.pop()]
        elif member.name.endswith("rotation"):
            return "UnitQuaternion", 0
        elif node.type.names == ["char"] and sizes == [64]:
            return "SeawayName", 0
        if sizes == [2]:
            return f"Pair<{kind}>", 0
        return kind, math.prod(sizes) if sizes else 0

    def member(self, member: Node, owner: str, prefix: str) -> Iterator[str]:
        name = identifier(member.name)
        prefix += f'[NativeName("{member.name}")] '
        if isinstance(member.type.type, (c_ast.Struct, c_ast.Union)):
            self.types += self.struct(member.type.type, f"{owner}_{member.name}", nested=True)
            yield f"{prefix}internal {owner}_{member.name} {name};"
            return
        kind, count = self.shape(member)
        stored = "byte" if kind == "bool" else kind  # .NET would marshal a bool as four bytes
        meant = MEANINGS.get(f"{owner}.{member.name}", kind)
        if count and kind not in SCALARS.values():
            self.types += [f"internal struct {owner}_{member.name}", *braced(
                [f"internal {kind} item{index};" for index in range(count)])]
            yield f"{prefix}internal {owner}_{member.name} {name};"
        elif count:
            yield f"{prefix}internal fixed {stored} {name}[{count}];"
        elif owner not in PUBLIC or member.name in ("reserved", "padding"):
            yield f"{prefix}internal {stored} {name};"
        elif meant == stored:
            yield from summary(member)
            yield f"{prefix}public {kind} {pascal(member.name)};"
        else:
            get, put = ((f"{name} != 0", "(value ? 1 : 0)") if meant == "bool"
                        else (f"({meant}){name}", "value"))
            yield f"{prefix}private {stored} {name};"
            yield from summary(member)
            yield (f"public {meant} {pascal(member.name)} "
                   f"{{ readonly get => {get}; set => {name} = ({stored}){put}; }}")

    def struct(self, node: Node, c_name: str, nested: bool = False) -> list[str]:
        self.names[c_name] = PUBLIC.get(c_name, c_name)
        union = isinstance(node, c_ast.Union)
        members = [line for member in node.decls
                   for line in self.member(member, c_name, "[FieldOffset(0)] " if union else "")]
        if c_name in PUBLIC and c_name not in OWN_TEXT:
            members.append(to_string(PUBLIC[c_name], members))
        return [*(summary(node) if c_name in PUBLIC else []),
                *([] if nested else [f'[NativeName("{c_name}")]']),
                f"[StructLayout(LayoutKind.{'Explicit' if union else 'Sequential'})]",
                f"{'public' if c_name in PUBLIC else 'internal'} unsafe partial struct "
                + self.names[c_name], *braced(members)]

    def visit_Typedef(self, node: Node) -> None:
        if node.name in SCALARS:
            return
        target = node.type.type
        if isinstance(target, c_ast.Enum):
            self.types += self.enum(target, node.name)
        elif not isinstance(target, c_ast.Struct):
            self.names[node.name] = self.type_of(node.type)
        elif target.decls is None:
            self.names[node.name] = "opaque"
        else:
            lines = self.struct(target, node.name)
            self.types += lines

    def visit_FuncDef(self, node: Node) -> None:
        """An inline function is not in the library."""

    def visit_Decl(self, node: Node) -> None:
        if isinstance(node.type, c_ast.Enum):
            self.types += self.enum(node.type, None)
            return
        parameters = ", ".join(
            re.sub("^bool$", "[MarshalAs(UnmanagedType.U1)] bool", self.type_of(parameter.type))
            + " " + identifier(parameter.name)
            for parameter in node.type.args.params if parameter.name)
        result = self.type_of(node.type.type)
        self.functions += [
            "[DllImport(Library, CallingConvention = CallingConvention.Cdecl, "
            "ExactSpelling = true)]",
            *(["[return: MarshalAs(UnmanagedType.U1)]"] if result == "bool" else []),
            f"internal static extern {result} {node.name}({parameters});"]


def macros(headers: list[pathlib.Path]) -> Iterator[str]:
    limits = {"INT32_MIN": ("int", "int.MinValue"), "UINT64_MAX": ("ulong", "ulong.MaxValue")}
    for name, text in sorted(re.findall(r"^#define (SW_\w+) \(?([-\d.]+|\w+_M(?:IN|AX))\)?$",
                                        preprocess(headers, "-dM"), re.M)):
        kind, value = limits.get(text, ("double" if "." in text else "int", text))
        yield f"internal const {kind} {name} = {value};"


def main() -> None:
    headers = [pathlib.Path(argument) for argument in sys.argv[1:]]
    binding = Binding()
    binding.visit(c_parser.CParser().parse(preprocess(headers)))
    counts = [f"internal const int {name} = {value};"
              for name, value in binding.constants.items() if name.endswith("_COUNT")]
    print("// <auto-generated>By engines/dotnet/generate.py, from the C headers.</auto-generated>",
          "#pragma warning disable CS0649 // C fills in the fields",
          "using System;", "using System.Runtime.InteropServices;", "namespace Seaway;",
          *binding.types, "internal static unsafe class Native",
          *braced(['private const string Library = "seaway-client";', *macros(headers), *counts,
                   *binding.functions]), sep="\n")


if __name__ == "__main__":
    main()
