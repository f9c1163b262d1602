"""The replay page over a long match, in real Chromium with no GPU."""

import os
import shutil
import time
from statistics import median, quantiles

from playwright.async_api import async_playwright

FRAMES = 240

# Drags the slider from end to end, a step each frame. Gives the time from each frame to the next.
_SCRUB = """async (frames) => {
  const slider = document.querySelector(".timeline-track input");
  const nextFrame = () => new Promise(requestAnimationFrame).then(() => performance.now());
  const times = [await nextFrame()];
  for (let frame = 1; frame <= frames; frame++) {
    slider.value = Math.round((slider.max * frame) / frames);
    slider.dispatchEvent(new Event("input"));
    times.push(await nextFrame());
  }
  return times.slice(1).map((time, at) => time - times[at]);
}"""


async def scrub(platform, match_id, picture):
    if not (chromium := os.environ.get("MATCHLOG_CHROMIUM") or shutil.which("chromium")):
        print("replay page: not measured; install Chromium, or set MATCHLOG_CHROMIUM")
        return
    flags = ["--disable-gpu", "--no-proxy-server"]
    flags.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=flags)
        page = await browser.new_page(viewport={"width": 1280, "height": 800})
        started = time.perf_counter()
        await page.goto(f"http://{platform.address}/replay/{match_id}")
        await page.locator(".entry[aria-current]").wait_for(timeout=300_000)
        opened = time.perf_counter() - started
        await page.locator(".verdict.passed").wait_for(
            timeout=300_000
        )  # The server is quiet again.
        devtools = await page.context.new_cdp_session(page)
        await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        frames = await page.evaluate(_SCRUB, FRAMES)
        metrics = (await devtools.send("Performance.getMetrics"))["metrics"]
        cpu_seconds = next(one["value"] for one in metrics if one["name"] == "TaskDuration")
        await page.screenshot(path=picture)
        await browser.close()
    print(
        f"replay page: opens in {opened:.1f} s; scrubbing, a frame takes {median(frames):.1f} ms,"
        f" p95 {quantiles(frames, n=20)[-1]:.1f}, worst {max(frames):.1f},"
        f" and {1000 * cpu_seconds / FRAMES:.1f} ms of the page's own thread"
    )
