// Uses the viewer in headless Chromium as a person would, and prints what happened as JSON.
//   node view_page.js VIEWER_URL [LOCUS [SCREENSHOT.png]]    with no locus, it only reads the page's text
import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

const [viewer, locus, screenshot] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--no-proxy-server"],
});
const page = await browser.newPage({ viewport: { width: 1360, height: 740 } });
const seen = { foreign: [], problems: [] };
const isForeign = (url) => /^(http|ws)/.test(url.protocol) && url.origin !== new URL(viewer).origin;
await page.route(isForeign, (route) => {
  seen.foreign.push(route.request().url());
  return route.abort();
});
page.on("pageerror", (error) => seen.problems.push(error.message));
page.on("dialog", (dialog) => seen.problems.push(`a dialog: ${dialog.message()}`));
// What the page's policy blocks never becomes a request, but it does show here.
page.on("console", (message) => message.type() === "error" && seen.problems.push(message.text()));

/** How many visible pixels of igv.js's canvases have each of the colours of scores, predictions and peaks. */
function countPixels() {
  const counts = { "15,118,110": 0, "194,65,12": 0, "29,78,216": 0 };
  for (const canvas of document.getElementById("browser").shadowRoot.querySelectorAll(".igv-viewport canvas")) {
    if (canvas.width === 0 || canvas.height === 0) continue;
    const left = Math.max(0, -canvas.offsetLeft);
    const { data } = canvas.getContext("2d").getImageData(left, 0, canvas.parentElement.clientWidth, canvas.height);
    for (let i = 0; i < data.length; i += 4) {
      const colour = `${data[i]},${data[i + 1]},${data[i + 2]}`;
      if (colour in counts) counts[colour]++;
    }
  }
  return Object.values(counts);
}

async function settled(condition) {
  for (let tries = 0; tries < 600 && !(await condition()); tries++) await page.waitForTimeout(100);
}

const allDrawn = async () => (await page.evaluate(countPixels)).every((count) => count > 20);
const searchBox = page.locator(".igv-search-input");

await page.goto(viewer);
await page.locator(".guide:visible, #model:visible").waitFor();
if (locus) {
  await page.getByText("Prediction 1 of").waitFor({ timeout: 120_000 });
  await settled(allDrawn);
  const first = await searchBox.inputValue();
  await page.getByLabel("Next prediction").click();
  await settled(async () => (await searchBox.inputValue()) !== first);
  seen.stepped = { label: await page.locator("#prediction").innerText(), locus: await searchBox.inputValue() };

  const loaded = page.waitForResponse(/\.live\.bw/);
  await searchBox.fill(locus);
  await searchBox.press("Enter");
  await loaded;
  await page.waitForTimeout(500);
  await settled(allDrawn);
  seen.locus = await searchBox.inputValue();
  seen.pixels = await page.evaluate(countPixels);
}
seen.text = await page.locator("body").innerText();
if (screenshot) await page.screenshot({ path: screenshot });
await browser.close();
console.log(JSON.stringify(seen));
