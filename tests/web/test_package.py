"""The npm archive from Node, TypeScript, a bundler and Chromium; and WebAssembly's bits."""

import gzip
import re
import time

import pytest

from tests.programs.conftest import BUILD, PATIENCE, SOURCE, seaway_json
from tests.programs.inspector_page import browser  # noqa: F401 (a fixture)
from web_tools import HERE, NODE, OUT, TOOLS, tool


def test_the_hashes_are_the_golden_ones():
    items = [BUILD / "tests" / "cross" / f"{name}.items" for name in ["world", "people"]]
    printed = tool("node", "--no-experimental-fetch", OUT / "hashes.js", *items)
    assert printed == (SOURCE / "tests" / "cross" / "golden.txt").read_text()


def test_the_module_is_under_400_kb_compressed(project):
    module = (project / "node_modules" / "seaway-client" / "seaway.wasm").read_bytes()
    assert len(gzip.compress(module, 6)) < 400_000


def test_the_archive_has_the_licences_of_what_is_linked_in(project):
    licences = project / "node_modules" / "seaway-client" / "licenses"
    linked = {folder.name for folder in (OUT / "objects").iterdir() if folder.is_dir()}
    linked -= {"src", "engines", "tests", "utf8proc"}
    linked |= {"cglm", "uthash", "xxhash", "emscripten"}
    assert {name.replace("libzstd", "zstd") for name in linked} == {
        file.stem for file in licences.iterdir() if "opyright" in file.read_text()}


@pytest.mark.parametrize("name", sorted(file.name for file in HERE.glob("project/*.test.mjs")))
def test_from_node(project, name):
    assert re.search(r"^# pass [1-9]", tool(*NODE, "--test-reporter=tap", name, cwd=project), re.M)


def test_the_manual_runs(project, daemon):
    """Each example is given a client that has joined, and its boat."""
    server = daemon(project / "world.yaml", "--http", "127.0.0.1:0")
    first, *rest = re.findall(r"^```js\n(.*?)^```", (SOURCE / "docs" / "browsers.md").read_text(),
                              re.S | re.M)
    script = """
    import {until} from './harbour.mjs';
    globalThis.requestAnimationFrame = (frame) => setTimeout(frame, 16).unref();
    globalThis.draw = globalThis.show = () => {};
    """ + first.replace("127.0.0.1:7448", server.http) + """
    const boat = await until([], () => client.body(client.steerable()[0] ?? 0));
    """ + "".join(f"{{{example}}}" for example in rest) + "client.close();"
    tool(*NODE, "--input-type=module", "-e", script, cwd=project)


def test_a_typescript_consumer_checks(project):
    tool(TOOLS / "tsc", "--noEmit", "--strict", "--target", "es2022", "--module", "nodenext",
         "--skipDefaultLibCheck", "consumer.mts", cwd=project)


@pytest.mark.parametrize("page", ["plain.html", "bundled/index.html"])
def test_a_page_joins_and_has_the_servers_bits(project, daemon, browser, page):  # noqa: F811
    if page.startswith("bundled"):
        tool(TOOLS / "vite", "build", "--base", "./", "--outDir", "bundled", cwd=project)
    server = daemon(project / "world.yaml", "--http", "127.0.0.1:0", "--static", project)
    browser.set_script_timeout(PATIENCE)
    browser.get(f"http://{server.http}/play/{page}")
    found = browser.execute_script("return await played")
    assert found["role"] == "player"
    assert found["heights"] == found["answers"] and len(set(found["heights"])) == 100
    native = seaway_json("query", "--world", project / "world.yaml", "--at=-150,3", "--tick", 7)[0]
    assert found["early"] == native["height"]
    assert [line for line in browser.get_log("browser") if line["level"] == "SEVERE"] == []
    browser.get("about:blank")


def test_a_hidden_tab_stays_joined(project, daemon, browser):  # noqa: F811
    server = daemon(project / "world.yaml", "--http", "127.0.0.1:0", "--static", project)
    browser.get(f"http://{server.http}/play/plain.html")
    browser.execute_script("""
        await played;
        document.onvisibilitychange = () => document.hidden && (window.hidAt = client.renderTick);
        client.on('message', () => client.send('set', document.visibilityState));""")
    tab = browser.current_window_handle
    browser.switch_to.new_window("tab")
    ctl = ["ctl", "--server", server.address]
    deadline = time.monotonic() + PATIENCE
    while not any(value["name"] == "hidden" for value in seaway_json(*ctl, "values")):
        assert time.monotonic() < deadline
        seaway_json(*ctl, "send", "knock", "--all")
        time.sleep(0.2)
    browser.close()
    browser.switch_to.window(tab)
    assert browser.execute_script("return [client.joins, client.renderTick > hidAt]") == [1, True]
    browser.get("about:blank")
