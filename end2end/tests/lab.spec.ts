import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { expect, expectAccessible, holdRequest, test } from "../fixtures.js";

const ROOT = resolve(import.meta.dirname, "../..");

test("the example agent plays a 20-game match, watched live", async ({ server, page }) => {
  test.setTimeout(180_000);
  await page.goto(`${server.viewer}/matches`);
  await page.getByRole("heading", { name: "New match" }).click();
  expect((await page.getByLabel("Player B").boundingBox())?.width).toBeGreaterThan(120);
  await page.getByLabel("Player B").selectOption("sparring:1");
  await page.getByRole("button", { name: "Start match" }).click();
  await expect(page.getByText("waiting for agent to connect")).toBeVisible();
  await expectAccessible(page);

  const [python, ...command] = (await page.getByText("random_agent.py").innerText()).split(" ");
  const agent = spawn(python, command, { cwd: ROOT, env: { PATH: process.env.PATH }, stdio: "ignore" });
  const exit = once(agent, "exit");
  await expect(page.getByRole("region", { name: "Games in play" }).locator('[data-piece="wK"]')).toBeVisible({ timeout: 30_000 });
  // A board that has the focus must not hold the page back.
  await page.keyboard.press("Tab");
  await page.getByRole("region", { name: "Games in play" }).getByRole("link").evaluateAll((links) => links[0]?.focus());
  await expect(page.getByText(/running: \d+ of 20 games/)).toBeVisible();
  await expect(page.getByText("finished: 20 of 20 games")).toBeVisible({ timeout: 150_000 });
  expect((await exit)[0]).toBe(0);
  await expect(page.getByRole("img", { name: /Elo with its 95% interval; after 20 games/ })).toBeVisible();
  await expect(page.getByRole("button", { name: "Stop match" })).toBeHidden();
  await expect(page.getByRole("region", { name: "Result" })).toContainText(/stronger.*Every planned game was played.*the chance that agent is/);
  await expect(page.getByRole("main")).not.toContainText(/[a-z]_[a-z]+_[a-z]/, { useInnerText: true });
  await expect(page.getByRole("link", { name: /^Game \d/ })).toHaveCount(20);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Game 3.2" }).click();
  await page.getByRole("link", { name: "Match", exact: true }).click();
  await expect(page.getByRole("heading", { name: "agent vs sparring:1" })).toBeVisible();
});

test.describe(() => {
  test.use({ failsRequests: true });

  test("a rating is started and stopped from the page, and only with its key", async ({ server, page, browser }) => {
    await page.goto(`${server.viewer}/matches`);
    const form = page.getByRole("form", { name: "Rate a player" });
    await form.getByLabel("Player").selectOption("");
    await form.getByLabel("Options").fill("<b>leela");
    await form.getByRole("button").first().click();
    await expect(form.getByRole("alert")).toContainText('The player "<b>leela" cannot be used');
    await expect(form.getByLabel("Options")).toHaveValue("<b>leela");
    await form.getByLabel("Player").selectOption("agent");
    await form.getByLabel("Options").fill("name=<i>Mine");
    await expect(page.getByText("Live", { exact: true })).toBeVisible();
    await form.evaluate((sent: HTMLFormElement) => {
      sent.requestSubmit();
      setTimeout(() => sent.requestSubmit(), 1);
    });
    await expect(page.getByRole("heading", { name: "Rating of <i>Mine" })).toBeVisible();

    const stranger = await browser.newPage();
    await stranger.goto(page.url());
    await expect(stranger.getByText("random_agent.py")).toHaveCount(0);
    await stranger.getByRole("textbox", { name: "Stop key" }).fill("guess");
    await stranger.getByRole("button", { name: "Stop match" }).click();
    await expect(stranger.getByText("This key is not one of this match's")).toBeVisible();
    await stranger.goto(page.url());
    await stranger.getByRole("textbox", { name: "Stop key" }).fill(await page.getByText("keep its stop key").locator("code").innerText());
    await stranger.getByRole("button", { name: "Stop match" }).click();
    await expect(page.getByText("stopped: 0 of 200 games")).toBeVisible();
    await stranger.close();

    await page.getByRole("button", { name: "Resume" }).click();
    await expect(page.getByText("running: 0 of 200 games")).toBeVisible();
    await server.stop();
    await expect(page.getByText("Offline")).toBeVisible();
    await server.start();
    await expect(page.getByText("Live", { exact: true })).toBeVisible();
    await page.getByRole("button", { name: "Stop match" }).click();
    await expect(page.getByText("It was stopped with its key.")).toBeVisible();
    await page.getByRole("link", { name: "Matches" }).click();
    await expect(page.getByRole("row", { name: /Rating of <i>Mine/ })).toContainText("stopped");
    await expectAccessible(page);
  });
});

test("a review shows a blunder beside the note that was written for it", async ({ server, page }) => {
  const { id } = await server.call("/api/games", { black: "api-user" });
  const game = `/api/games/${id}`;
  await server.play("e4 e5 Bc4 Nc6 Qh5", game);
  await server.call(`${game}/move`, { move: "Nf6", tactical_reasoning: "This chases the queen away." });
  await server.play("Qxf7#", game);
  await page.goto(`${server.viewer}/games/${id}`);
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
  const heldReview = await holdRequest(page, "**/game/review?*");
  await page.getByRole("button", { name: "Review with Stockfish" }).click();
  await expect(page.getByRole("progressbar", { name: "Reviewing" })).toBeVisible();
  await (await heldReview()).continue();

  const row = page.getByRole("listitem").filter({ hasText: "This chases the queen away." });
  await expect(row).toContainText(/Blunder \S+ was best/, { timeout: 30_000 });
  await expect(row.getByRole("button", { name: "Nf6??" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Black player" })).toContainText(/\d+% accuracy/);
  await page.reload();
  await expect(row).toContainText("Blunder");
  await page.getByRole("img", { name: "Evaluation graph" }).click({ position: { x: 50, y: 20 } });
  await expect(page.getByRole("button", { name: "e4", exact: true })).toHaveAttribute("aria-current", "step");
  await expectAccessible(page);
});

test("a person plays a rung from the start form", async ({ server, page }) => {
  await page.goto(server.viewer);
  await expect(page.getByRole("button", { name: "Start game" })).toBeEnabled();
  await page.getByLabel("White", { exact: true }).selectOption("Sparring");
  await page.getByLabel("White's rung").selectOption("3");
  await page.getByLabel("Black", { exact: true }).selectOption("web-user");
  await page.getByRole("button", { name: "Start game" }).click();
  await expect(page.getByText("rung 3")).toBeVisible();
  await expect(page.getByRole("region", { name: "Moves" }).getByRole("button")).toHaveCount(1);
});
