"""A stand-in for the Agones sidecar and its controller, on loopback.

It follows the REST SDK's guide, the life cycle and pkg/sdkserver of googleforgames/agones at commit
b19d5fe7 (1.57 in development). As there, a change of state is answered first and made later, and
64-bit numbers are strings. What would harm a real GameServer is kept in `violations`.
"""

import copy
import http.server
import json
import threading
import time

import pytest

BEFORE_READY = {"Scheduled", "RequestReady"}
FINAL = {"Shutdown", "Unhealthy"}
LAG = 0.05  # seconds that the controller takes over each change


class Refusal(Exception):
    """The sidecar's errors have gRPC's code `unknown`, which its gateway turns into status 500."""


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        sidecar = self.server
        text = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.close_connection = True
        with sidecar.changed:
            sidecar.calls.append(self.path)
            fault = sidecar.faults.get(self.path)
            status, reply = (503, {"code": 14, "message": "not now"}) if fault == "refuse" else (
                (200, {}) if fault == "forget" else self.carry_out(text))
        if reply is None:
            self.stream()
        elif fault != "no answer":
            body = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = answer

    def carry_out(self, text):
        route = ROUTES.get((self.command, self.path))
        try:
            body = json.loads(text) if self.command != "GET" else {}
            assert route and set(body) == route[1]
            assert self.command == "GET" or self.headers["Content-Type"] == "application/json"
        except (AssertionError, ValueError):
            self.server.violations.append(f"{self.command} {self.path} {text} is not in the API")
            return 400, {"code": 3, "message": "invalid argument"}
        try:
            return 200, route[0](self.server, **body)
        except Refusal as refusal:
            return 500, {"code": 2, "message": str(refusal)}

    def stream(self):
        """Sends the present GameServer and then each later one, split across chunks."""
        sidecar = self.server
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        with sidecar.changed:
            sent, life = len(sidecar.history) - 1, sidecar.life
            sidecar.watches += 1
        while True:
            with sidecar.changed:
                sidecar.changed.wait_for(
                    lambda: len(sidecar.history) > sent or sidecar.life != life)
                if sidecar.life != life:
                    return
                line = json.dumps({"result": sidecar.history[sent]}).encode() + b"\n"
            sent += 1
            try:
                for part in line[:40], line[40:]:
                    self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))
            except OSError:
                return

    def log_message(self, *arguments):
        pass


class Sidecar(http.server.ThreadingHTTPServer):
    """`faults` maps a path to "refuse", "forget" (say yes and do nothing) or "no answer"."""

    def __init__(self, name, state, **status):
        super().__init__(("127.0.0.1", 0), Handler)
        self.env = {"AGONES_SDK_HTTP_PORT": str(self.server_port)}
        self.changed = threading.Condition()
        self.meta = {"name": name, "deletion_timestamp": "0", "annotations": {}, "labels": {}}
        self.status = {"state": state, "players": None, "counters": {}, "lists": {},
                       **copy.deepcopy(status)}
        self.calls, self.violations, self.faults, self.history = [], [], {}, []
        self.life = self.watches = 0
        self.on_shutdown = lambda: None
        self.publish()

    @property
    def state(self):
        return self.status["state"]

    def publish(self, state=None):
        with self.changed:
            if state and self.state not in FINAL:
                self.status["state"] = state
            self.history.append(copy.deepcopy({"object_meta": self.meta, "status": self.status}))
            self.changed.notify_all()

    def later(self, *states):
        def change():
            for state in states:
                time.sleep(LAG)
                self.publish(state)

        threading.Thread(target=change, daemon=True).start()

    # What the cluster does.

    def allocate(self, annotations=None, labels=None):
        """A GameServerAllocation. Only one that selects allocated servers gets one again."""
        with self.changed:
            assert self.changed.wait_for(lambda: self.state not in BEFORE_READY, 120)
            assert self.state in ("Ready", "Allocated")
            self.meta["annotations"] |= {"agones.dev/last-allocated": repr(time.time()),
                                         **(annotations or {})}
            self.meta["labels"] |= labels or {}
            self.publish("Allocated")

    def restart(self):
        """Ends the watches."""
        with self.changed:
            self.life += 1
            self.changed.notify_all()

    # What the game server asks for.

    def ready(self):
        if self.state in FINAL | {"Allocated", "Reserved"}:
            self.violations.append(f"ready, while {self.state}")
        self.later("RequestReady", "Ready")
        return {}

    def shut_down(self):
        self.on_shutdown()
        self.later("Shutdown")
        return {}

    def declared(self, kind):
        found = self.status[kind] if kind == "players" else self.status[kind].get("players")
        if not found:
            self.violations.append(f"{kind}: not declared")
            raise Refusal("not found")
        return found

    def add(self, kind, key, value):
        found = self.declared(kind)
        if len(found[key]) >= int(found["capacity"]):
            raise Refusal("out of range. No available capacity")
        if value in found[key]:
            raise Refusal("already exists")
        found[key].append(value)
        self.publish()
        return found

    def remove(self, kind, key, value):
        found = self.declared(kind)
        if value not in found[key]:
            raise Refusal("not found")
        found[key].remove(value)
        self.publish()
        return found

    def count(self, count):
        counter = self.declared("counters")
        if not 0 <= int(count) <= int(counter["capacity"]):
            raise Refusal("out of range")
        counter["count"] = count
        self.publish()
        return counter


LIST = "/v1beta1/lists/players"
ROUTES = {  # what each does, and the keys of its body
    ("POST", "/ready"): (Sidecar.ready, set()),
    ("POST", "/health"): (lambda sidecar: {}, set()),
    ("POST", "/shutdown"): (Sidecar.shut_down, set()),
    ("GET", "/gameserver"): (lambda sidecar: sidecar.history[-1], set()),
    ("GET", "/watch/gameserver"): (lambda sidecar: None, set()),
    ("GET", LIST): (lambda sidecar: sidecar.declared("lists"), set()),
    ("POST", LIST + ":addValue"): (
        lambda sidecar, value: sidecar.add("lists", "values", value), {"value"}),
    ("POST", LIST + ":removeValue"): (
        lambda sidecar, value: sidecar.remove("lists", "values", value), {"value"}),
    ("PATCH", "/v1beta1/counters/players"): (Sidecar.count, {"count"}),
    ("GET", "/alpha/player/connected"): (
        lambda sidecar: {"list": sidecar.declared("players")["ids"]}, set()),
    ("POST", "/alpha/player/connect"): (
        lambda sidecar, playerID: {"bool": bool(sidecar.add("players", "ids", playerID))},
        {"playerID"}),
    ("POST", "/alpha/player/disconnect"): (
        lambda sidecar, playerID: {"bool": bool(sidecar.remove("players", "ids", playerID))},
        {"playerID"}),
}


@pytest.fixture
def agones():
    """agones(name, state, **status) starts a sidecar. Ask for it before `daemon`, to outlast it."""
    started = []

    def start(name="seaway-x7k2p-9qd4m", state="Scheduled", **status):
        started.append(Sidecar(name, state, **status))
        threading.Thread(target=started[-1].serve_forever, args=(0.05,), daemon=True).start()
        return started[-1]

    yield start
    for sidecar in started:
        sidecar.restart()
        sidecar.shutdown()
        sidecar.server_close()
    assert [each for sidecar in started for each in sidecar.violations] == []
