"""A nats-server and nodes on loopback, with a link for each node that can be cut."""

import contextlib
import json
import os
import pathlib
import shutil
import signal
import socket
import subprocess
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("SEAWAY_BUILD", SOURCE / "build"))
PATIENCE = 120
LOOPBACK = "127.0.0.1"
T = TypeVar("T")

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def until(probe: Callable[[], T | None], what: str) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.02)
    return found


class Broker:
    """A nats-server. Its port is new at each start, and its store is kept."""

    def __init__(self, folder: pathlib.Path, config: str = "") -> None:
        self.folder, self.port = folder, 0
        (folder / "nats.conf").write_text(
            f'listen: "{LOOPBACK}:-1"\nports_file_dir: "."\nlog_file: "nats.log"\n'
            f'jetstream {{store_dir: "store"}}\n{config}')
        self.start()

    def start(self) -> None:
        program = shutil.which("nats-server") or "/usr/sbin/nats-server"
        self.process = subprocess.Popen([program, "-c", "nats.conf"], cwd=self.folder)
        ports = self.folder / f"nats-server_{self.process.pid}.ports"
        text = until(lambda: ports.read_text() if ports.exists() else None, "nats-server")
        self.port = int(json.loads(text)["nats"][0].rsplit(":", 1)[1])

    def stop(self, with_signal: int = signal.SIGKILL) -> None:
        self.port = 0
        self.process.send_signal(with_signal)
        self.process.wait(PATIENCE)

    @contextlib.contextmanager
    def listen(self, subject: str, then: bytes = b"") -> Iterator[Iterator[tuple[str, bytes]]]:
        """The messages on a subject, from a client of our own, which also sends `then`."""
        def messages() -> Iterator[tuple[str, bytes]]:
            for line in stream:
                if line.startswith(b"PING"):
                    client.sendall(b"PONG\r\n")
                elif line.startswith(b"MSG"):
                    words = line.split()
                    yield words[1].decode(), stream.read(int(words[-1]) + 2)[:-2]

        with socket.create_connection((LOOPBACK, self.port), PATIENCE) as client, \
                client.makefile("rb") as stream:
            client.sendall(b'CONNECT {"verbose":false}\r\nSUB %s 1\r\n' % subject.encode() + then)
            yield messages()

    def ask(self, subject: str, body: bytes = b"") -> Any:
        request = b"PUB %s answer %d\r\n%s\r\n" % (subject.encode(), len(body), body)
        with self.listen("answer", request) as answers:
            return json.loads(next(answers)[1])


class Link:
    """A proxy to the broker. While it is cut, bytes wait as they do in a network, so those of a
    connection that has been given up still arrive."""

    def __init__(self, broker: Broker) -> None:
        self.broker, self.whole = broker, threading.Event()
        self.whole.set()
        self.listener = socket.create_server((LOOPBACK, 0))
        self.port: int = self.listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        with self.listener, contextlib.suppress(OSError):
            while True:
                near = self.listener.accept()[0]
                threading.Thread(target=self._serve, args=[near], daemon=True).start()

    def _serve(self, near: socket.socket) -> None:
        self.whole.wait()
        with near, contextlib.suppress(OSError):
            if port := self.broker.port:
                with socket.create_connection((LOOPBACK, port)) as far:
                    back = threading.Thread(target=self._pass, args=[far, near], daemon=True)
                    back.start()
                    self._pass(near, far)
                    back.join()

    def _pass(self, source: socket.socket, sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                self.whole.wait()
                sink.sendall(data)
        self.whole.wait()
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.whole.set()
        self.listener.shutdown(socket.SHUT_RDWR)


class Node:
    """A seawayd in a cluster. It has `address` and `http` once it is ready."""

    def __init__(self, name: str, folder: pathlib.Path, link: Link | None,
                 arguments: list[object]) -> None:
        self.name, self.link, self.log_path = name, link, folder / f"{name}.log"
        self.address = self.http = ""
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                [str(BUILD / "seawayd"), *map(str, arguments), "--log-json",
                 "--listen", f"{LOOPBACK}:0", "--http", f"{LOOPBACK}:0"],
                stdout=subprocess.PIPE, stderr=log, text=True)

    def ready(self) -> "Node":
        assert self.process.stdout
        lines = [self.process.stdout.readline() for _ in range(2)]
        assert lines[1].startswith("http on "), self.log()
        self.address, self.http = (line.split()[-1] for line in lines)
        return self

    def log(self) -> str:
        return self.log_path.read_text()

    def events(self, *names: str) -> list[Any]:
        lines = self.log().split("\n")[:-1]
        entries = (json.loads(line) for line in lines if line.startswith("{"))
        return [entry for entry in entries if entry["event"] in names]

    def holds(self) -> str | None:
        """The territory that its log last says it has."""
        last = self.events("territory_taken", "territory_lost")[-1:]
        if not last or last[0]["event"] == "territory_lost" or self.process.poll() is not None:
            return None
        return str(last[0]["message"].split('"')[1])

    def begin_ctl(self, *words: object) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [str(BUILD / "seaway"), "ctl", "--server", self.address, "--json", *map(str, words)],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def ctl(self, *words: object) -> list[Any] | None:
        """The lines of its answer, or None if it refused or was away."""
        process = self.begin_ctl(*words)
        output, complaint = process.communicate(timeout=PATIENCE)
        assert process.returncode in (0, 4), complaint
        return None if process.returncode else [json.loads(line) for line in output.splitlines()]

    def is_ready(self) -> bool:
        try:
            with _direct.open(f"http://{self.http}/readyz", timeout=PATIENCE):
                return True
        except OSError:
            return False

    def metric(self, name: str) -> float:
        with _direct.open(f"http://{self.http}/metrics", timeout=PATIENCE) as reply:
            lines = reply.read().decode().splitlines()
        values = dict(line.rsplit(" ", 1) for line in lines if line[0] != "#")
        return float(values["seaway_" + name])

    def stop(self, with_signal: int = signal.SIGTERM) -> int:
        self.process.send_signal(with_signal)
        return self.process.wait(PATIENCE)


class Cluster(contextlib.ExitStack):
    """A broker and the nodes of one world, which all end with the `with` block."""

    def __init__(self, folder: pathlib.Path, world: str, *options: object,
                 config: str = "") -> None:
        super().__init__()
        self.folder, self.options, self.world = folder, options, folder / "world.yaml"
        self.world.write_text("seaway: 1\n" + world)
        self.nodes: list[Node] = []
        self.broker = Broker(folder, config)
        self.callback(self.broker.stop)

    def begin(self, name: str, *options: object, direct: bool = False,
              world: pathlib.Path | None = None) -> Node:
        """Starts a node, and does not wait for it."""
        link = None if direct else Link(self.broker)
        if link:
            self.callback(link.close)
        url = f"nats://{LOOPBACK}:{(link or self.broker).port}"
        return self._keep(Node(name, self.folder, link, [
            world or self.world, "--cluster", url, "--node", name, *self.options, *options]))

    def begin_alone(self, name: str) -> Node:
        """Starts a daemon that has the world to itself."""
        return self._keep(Node(name, self.folder, None, [self.world]))

    def _keep(self, node: Node) -> Node:
        self.enter_context(node.process)
        self.callback(node.process.kill)
        self.nodes.append(node)
        return node

    def start(self, name: str, *options: object) -> Node:
        return self.begin(name, *options).ready()

    def living(self) -> list[Node]:
        return [node for node in self.nodes if node.address and node.process.poll() is None]
