import { boxOf } from "../board.js";
import { expect, expectAccessible, test } from "../fixtures.js";

interface Judged {
  moves: { san: string; uci: string; judgement: { weights: Record<string, number>; candidates: { san: string; uci: string }[] } }[];
}

test("the panel explains any of Jev's moves, and previews a candidate", async ({ board, server }) => {
  await server.newGame({ black: "jev", strategy: "strategist", seed: 3 });
  const { page } = await board.open();
  const panel = page.getByRole("complementary", { name: "Jev's judgement" });
  await board.click("g1", "f3");
  await expect(panel.getByRole("heading", { level: 2 })).toHaveText(/Black played .+mock/);
  await expect(board.player("Black")).toContainText("mock");
  await expect(panel.getByRole("region", { name: "Plan" })).toContainText(/mock.*1 of 1 moves under a plan/);
  await expect(panel).toContainText("Weights in force Search 0.30");
  await expect(panel).toContainText("Jev's read");
  const rows = panel.getByRole("list", { name: "Candidates" }).getByRole("button");
  await expect(rows).toHaveCount(12);
  const heading = await boxOf(panel.getByText("Composite", { exact: true }));
  expect(heading.y + heading.height).toBeLessThanOrEqual((await boxOf(rows.first())).y);
  await expect(rows.first()).toHaveText(/#\d+ [+-]\d\.\d\d\s*\d+%\s*0\.\d\d\s*played/);
  await expect(rows.first().getByRole("img").first()).toHaveAccessibleName(/: \d+%/);
  await expectAccessible(page);
  expect((await boxOf(page.locator(".board-frame"))).width).toBeGreaterThanOrEqual(600);
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThanOrEqual(768);

  await board.click("b1", "c3");
  await expect(panel).toContainText("2 of 2 moves");
  const { moves } = (await server.call("/api/game/moves")) as unknown as Judged;
  await board.moves.getByRole("button").nth(1).click();
  await expect(panel).toContainText(`Black played ${moves[1].san}`);
  const other = moves[1].judgement.candidates.find(({ uci }) => uci !== moves[1].uci)!;
  await rows.filter({ has: page.getByText(other.san, { exact: true }) }).click();
  await board.expectMarked("last", [other.uci.slice(0, 2), other.uci.slice(2, 4)].sort());
  await expect(board.status).toContainText("a move that was not played");
  await board.button("Back to live").click();
  await expect(panel).toContainText(`Black played ${moves[3].san}`);
});

test("presets and sliders are set at the start and changed mid-game", async ({ board, server }) => {
  const { page } = await board.open();
  await page.getByLabel("Black", { exact: true }).selectOption("jev");
  await page.getByLabel("Black's preset").selectOption("tactical");
  await expect(page.getByRole("form", { name: "New game" })).toContainText("The judge here is a mock");
  await page.getByText("Black's weights and options").click();
  await expect(page.getByRole("slider", { name: "Search" })).toHaveValue("0.6");
  await page.getByRole("slider", { name: "Activity" }).fill("0.4");
  await page.getByLabel("Depth").fill("2");
  await page.getByLabel("Audit every candidate").check();
  await expectAccessible(page);
  await board.button("Start game").click();
  await page.getByText("Black's strategy: Tactical").click();
  expect((await server.call("/api/game")).jev).toMatchObject({
    black: { weights: { search: 0.6, activity: 0.4 }, search: { depth: 2 }, judge: { audit_signals: true } },
  });

  await page.getByLabel("Black's preset").selectOption("attacking");
  await expect(page.getByRole("slider", { name: "King pressure" })).toHaveValue("0.3");
  await page.getByRole("slider", { name: "Search" }).fill("0.95");
  await expect.poll(async () => (await server.call("/api/game")).jev).toMatchObject({ black: { weights: { search: 0.95 } } });
  await board.click("e2", "e4");
  await expect(page.getByRole("complementary", { name: "Jev's judgement" })).toContainText(/Attacking · depth 2.*Search 0\.95/);
  await board.button("Offer draw").click();
  await expect(page.locator(".prompts")).toHaveText(/Jev \(mock\) (accepts|declines) the draw: it gave accepting \d+%/);
});

test("two Jevs think by the server's timer, pause and step", async ({ board, server }) => {
  await server.newGame({ white: "jev", black: "jev", pace_ms: 0, white_search: { depth: 64, budget_ms: 60000 } });
  const { page } = await board.open();
  await expect(board.player("White")).toContainText(/Jev thinking… [1-9]\d*\.\ds/);
  await board.button("Pause").click();
  await expect(board.player("White")).toContainText("paused");
  await server.newGame({ white: "jev", black: "jev", pace_ms: 60000 });
  await expect(board.button("Pause")).toBeVisible();
  await board.button("Step").click();
  await expect(page.getByRole("complementary", { name: "Jev's judgement" })).toContainText("White played");
  await expect(board.player("Black")).toContainText("paused");
});
