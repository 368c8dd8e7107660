"""The link of `linkcast browse`, in the real Neo4j Browser. Set SCREENSHOT to a path to keep the picture."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from linkcast.connector.loading import name_nodes
from linkcast.sample import social_graph

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on PATH")
def test_the_link_draws_a_persons_suggestions(server, database, job, cli):
    follows, names = social_graph(400, 3000)
    linkcast = job(time="since", top=6)
    linkcast.load(follows)
    name_nodes(database, "User", names)
    linkcast.run()
    person = int(linkcast.export().query("mutual > 0").groupby("source")["score"].sum().idxmax())
    link = cli("browse", person, "--browser", server.browser_url).out.strip()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=[*QUIET, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        )
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.route(
            "**/*",
            lambda route: route.continue_() if urlsplit(route.request.url).hostname == "127.0.0.1" else route.abort(),
        )
        page.goto(link)
        page.get_by_test_id("password").fill(server.connection.password.get_secret_value())
        page.get_by_test_id("connect").click()
        expect(page.get_by_text("You are connected")).to_be_visible(timeout=60_000)
        page.get_by_test_id("editor-Run").click()
        expect(page.locator("svg g.relationship", has_text="SUGGESTED").first).to_be_visible(timeout=60_000)

        for command in (
            cli("queries", "style").out,
            ":config {autoComplete: false}",
            linkcast.queries(person)["person_graph"],
        ):
            page.get_by_test_id("activeEditor").click()
            page.keyboard.insert_text(command)
            page.get_by_test_id("editor-Run").click()
            expect(page.get_by_test_id("activeEditor")).not_to_contain_text(command[1:6])
        frame = page.get_by_test_id("frame").first
        orange = frame.locator('svg g.relationship:has(path[fill="#E8590C"])')
        expect(orange).to_have_count(6, timeout=30_000)
        captions = " ".join(frame.locator("svg g.node").all_text_contents())
        for name in linkcast.suggest(person)["name"]:
            assert name.split()[0] in captions
        assert all(text.startswith("0") for text in orange.all_text_contents())
        if path := os.environ.get("SCREENSHOT"):
            page.wait_for_timeout(4000)
            frame.screenshot(path=path)
        browser.close()
