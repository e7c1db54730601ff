"""The README's commands work, and the manual's worlds and links are sound."""

import collections
import functools
import re
import subprocess
import time

from conftest import BUILD, PATIENCE, SOURCE, seaway, seaway_json

PAGES = [SOURCE / "README.md", SOURCE / "CHANGELOG.md", *sorted(SOURCE.glob("docs/**/*.md")),
         *SOURCE.glob("proto/*.md"), *SOURCE.glob("examples/*/README.md")]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def test_the_commands_of_the_readme_run(daemon, tmp_path):
    server = daemon(SOURCE / "examples" / "demo.yaml").address
    while seaway_json("ctl", "status", "--server", server)[0]["tick"] < 10:
        time.sleep(0.05)
    lines = [line for block in blocks(SOURCE / "README.md", "sh") for line in block.splitlines()
             if line.startswith("build/")]
    assert len(lines) >= 9
    for line in lines:
        # Only the places differ: this build, a free port and a folder of the test's own.
        line = line.replace("/tmp/", f"{tmp_path}/").replace("build/", f"{BUILD}/", 1)
        if not re.search(r"\.(yaml|swr)", line):
            line += f" --server {server}"
        done = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=SOURCE, text=True,
                              capture_output=True, timeout=PATIENCE)
        assert done.returncode == 0 and done.stdout, f"{line}: {done.stderr}"


def test_every_whole_world_in_the_manual_loads(tmp_path):
    worlds = [text for page in PAGES for text in blocks(page, "yaml")
              if text.startswith("seaway:")
              and not re.search(r"(heightmap|mesh|convex_around):", text)]
    assert worlds
    (tmp_path / "game.lua").write_text(blocks(SOURCE / "docs" / "rules.md", "lua")[0])
    for text in worlds:
        (tmp_path / "world.yaml").write_text(text)
        seaway("check", tmp_path / "world.yaml")


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.S | re.M)


def links(page):
    """The file and the anchor of each link that is not to the web."""
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in
            re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page))]


@functools.cache
def anchors(page):
    """Those that GitHub gives the page's headings."""
    counts = collections.Counter(
        re.sub(r"\]\(.*?\)|[^\w -]", "", heading).lower().replace(" ", "-")
        for heading in re.findall(r"^#+ (.*)", prose(page), re.M))
    return {f"{name}-{i}" if i else name for name, count in counts.items() for i in range(count)}


def test_links_lead_to_files_and_headings_that_exist():
    assert [f"{page.relative_to(SOURCE)}: {file.name}#{anchor}"
            for page in PAGES for file, anchor in links(page)
            if not file.exists() or anchor and anchor not in anchors(file)] == []


def test_the_front_page_leads_to_every_page():
    linked = {file for file, _ in links(SOURCE / "docs" / "README.md")}
    assert [page.name for page in SOURCE.glob("docs/*.md") if page not in linked] == ["README.md"]


def test_the_page_on_ctl_has_every_verb_and_option_of_its_help():
    verbs = seaway("ctl", "--help").stdout.split("The verbs:")[1]
    names = re.findall(r"^  ([a-z-]+)", verbs, re.M) + re.findall(r"--[a-z-]+", verbs)
    page = (SOURCE / "docs" / "ctl.md").read_text()
    assert len(names) > 80
    assert [name for name in names if not re.search(rf"[` \[]{name}[` \]]", page)] == []


def test_the_c_names_in_the_guides_are_public():
    """Or the shader's. A name that ends in "_" stands for those that start so."""
    public = "".join(path.read_text() for pattern in ["include/seaway/*.h", "shaders/*.glsl"]
                     for path in SOURCE.glob(pattern))
    guides = [page for page in PAGES if page.parent.name != "reference"
              and page.name not in ["CHANGELOG.md", "architecture.md"]]
    assert [f"{page.name}: {name}" for page in guides
            for name in set(re.findall(r"(?<![#\w])(?:sw|SW)_\w+", page.read_text()))
            if not re.search(rf"\b{name}(\b|(?<=_))", public)] == []
