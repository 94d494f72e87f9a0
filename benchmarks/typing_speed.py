"""Times each key of some searches in Chromium, on a site that is already built.

Usage: python benchmarks/typing_speed.py SITE
"""

import shutil
import statistics
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

QUERIES = ("einsun", "jnp.einsum", "jax.jit(", "gradient checkpointing", "how to shard an aray", "out of memory", "the")
ROUNDS = 3
_TIME_KEY = """async (text) => {
  const input = document.querySelector("#rw-search input");
  input.value = text;
  const started = performance.now();
  input.dispatchEvent(new Event("input"));
  for (let step = 0; step < 10; step++) await null; // The search waits only for promises that are already kept.
  document.querySelector(".results").offsetHeight; // Lays the results out.
  return performance.now() - started;
}"""


def typing_speed(site: Path) -> str:
    """A sentence with the time from a key until its results are laid out, and the cost of loading the index."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests: list[str] = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((site.resolve() / "index.html").as_uri())
        if any("/search-" in url for url in requests):
            sys.exit("the page loaded an index before anyone searched")
        started = page.evaluate("performance.now()")
        page.get_by_role("combobox").fill("because")
        page.wait_for_selector(".hit[href*=highlight]")
        loading = page.evaluate("performance.now()") - started
        keys = [query[:length] for query in QUERIES for length in range(1, len(query) + 1)]
        rounds = [[page.evaluate(_TIME_KEY, text) for text in keys] for _ in range(ROUNDS)]
    times = [statistics.median(of_key) for of_key in zip(*rounds, strict=True)]
    megabytes = sum(file.stat().st_size for file in site.glob("_refwright/search-*")) / 1e6
    return (
        f"{statistics.median(times):.0f} ms from a key to its results (slowest of {len(keys)}: {max(times):.0f} ms), "
        f"after {loading:.0f} ms to load {megabytes:.1f} MB"
    )


if __name__ == "__main__":
    print(typing_speed(Path(sys.argv[1])))
