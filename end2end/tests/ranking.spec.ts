import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";

import { expect, expectAccessible, test } from "../fixtures.js";
import { layoutFaults } from "../layout.js";

const HOSTILE = "<img src=x onerror=alert(1)>WWWWWWWWWWWW";

/** It plays the first legal move that it is offered, unless it is the model "lost". */
async function standIn(): Promise<string> {
  const service = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    const { model, messages } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const move = model === "lost" ? "Kz9" : /Your legal moves: ([^,\n]+)/.exec(messages[0].content)?.[1];
    const message = { content: `Final answer: ${move}`, reasoning: "A <b>secret</b> plan. ".repeat(200) };
    response.setHeader("content-type", "application/json");
    return response.end(JSON.stringify({ choices: [{ message }], usage: { prompt_tokens: 1000, completion_tokens: 100 } }));
  });
  await once(service.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(service.address() as AddressInfo).port}`;
}

test("a tournament is picked from lists, ranked on the leaderboard, and published", async ({ server, page }, info) => {
  test.setTimeout(120_000);
  const [url, players, site] = [await standIn(), info.outputPath("players.toml"), info.outputPath("site")];
  const spec = (model: string) => `llm:openai/${model},base_url=${url},prompt=legal,price_in=1,price_out=10`;
  writeFileSync(players, `[players]\nfirst = "${spec("first")},name=${HOSTILE}"\nlost = "${spec("lost")}"`);
  await server.stop();
  await server.start("--players", players);
  const check = async (name: string) => {
    for (const width of [320, 390, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      await expect.poll(() => page.evaluate(layoutFaults), `${name} at ${width}`).toEqual([]);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: info.outputPath(`${name}-${width}.png`), fullPage: true });
    }
    await expectAccessible(page);
  };

  await page.goto(`${server.viewer}/matches`);
  await page.getByRole("heading", { name: "New tournament" }).click();
  const form = page.getByRole("form", { name: "New tournament" });
  for (const player of ["first", "lost", "sparring:6"]) await form.getByLabel(player, { exact: true }).check();
  await form.getByLabel("Games for each pairing").fill("4");
  await form.getByRole("button", { name: "Estimate the cost" }).click();
  const forecast = page.getByRole("region", { name: "Likely cost" });
  await expect(forecast).toContainText("$1 in and $10 out");
  await check("form");
  await expect(async () => {
    await form.getByLabel("Games for each pairing").fill("4");
    await expect(forecast).toHaveCount(0, { timeout: 500 });
  }).toPass();
  await form.getByRole("button").first().click();
  await expect(page.getByText("finished: 12 of 12 games")).toBeVisible({ timeout: 60_000 });
  const names = page.getByRole("group", { name: "Standings" }).getByRole("rowheader");
  await expect(names).toContainText(["sparring:6", HOSTILE, "lost"]);
  await check("tournament");
  await page.getByRole("group", { name: "Crosstable" }).getByRole("link", { name: "0/4" }).last().click();
  await expect(page.getByText("No legal move within the tries").first()).toBeVisible();
  await check("pairing");
  await page.getByRole("link", { name: "Its tournament" }).click();

  await page.getByRole("link", { name: "Leaderboard" }).click();
  const provisional = page.getByRole("group", { name: "Provisional" }).getByRole("rowheader");
  await expect(provisional).toContainText([HOSTILE, "lost"]);
  await server.call("/api/matches", { a: "sparring:0", b: "sparring:1", games: 2, max_plies: 20 });
  await expect(page.getByRole("navigation", { name: "Pools" })).toContainText("max-plies-20 · 2 games", { timeout: 20_000 });
  await check("leaderboard");
  await page.getByLabel("Anchor").fill("sparring:6=500");
  await page.getByRole("button", { name: "Move the scale" }).click();
  await page.getByRole("link", { name: HOSTILE }).click();
  await expect(page.getByRole("row", { name: /sparring:6/ })).toContainText("500");
  await check("live-player");
  await page.getByRole("link", { name: /with white/ }).first().click();
  await expect(page).toHaveURL(/\/games\//);

  server.command("leaderboard", "--html", site);
  await page.goto(pathToFileURL(`${site}/index.html`).href);
  await check("site");
  await page.getByRole("link", { name: HOSTILE }).click();
  await check("player");
  await page.getByRole("link", { name: /with white/ }).first().click();
  await expect(page.locator("[data-piece] img")).toHaveCount(32);
  for (let ply = 0; ply < 9; ply++) await page.keyboard.press("ArrowRight");
  await expect(page.locator("iframe")).toHaveCount(0);
  await page.getByText("Thought").filter({ visible: true }).click();
  await expect(page.frameLocator("iframe").getByText("A <b>secret</b> plan.")).toBeVisible();
  await expect(page.locator(".replay-board .last")).toHaveCount(2);
  await check("replay");
});
