import { expect, expectAccessible, test } from "../fixtures.js";

test("puzzles start from the page, and a missed one opens beside its solution", async ({ board }, info) => {
  const { page } = await board.open("/matches");
  await page.getByRole("heading", { name: "Solve puzzles" }).click();
  const form = page.getByRole("form", { name: "Solve puzzles" });
  await form.getByLabel("Solver").selectOption("stockfish:20");
  await form.getByLabel("Rows of Lichess's CSV").fill("odd,r5k1/r4ppp/8/8/8/8/1P3PPP/3Q2K1 w - - 0 30,b2b3 a7d7,1500,75,90,100,quietMove");
  await form.getByText("Seed and limits").click();
  await form.getByLabel("Search depth").fill("6");
  await form.getByRole("button", { name: "Start puzzles" }).click();
  await expect(page.getByRole("region", { name: "Result" })).toContainText("Solved 0 of 1, for a puzzle rating of at most");
  await expectAccessible(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: info.outputPath("puzzles.png") });

  await page.getByRole("link", { name: "Puzzle 1" }).click();
  await expect(board.status).toContainText("Puzzle missed");
  await expect(page.getByText("Solution: 30... Rd7")).toBeVisible();
  await expect(page.locator(".arrow.better")).toHaveAttribute("data-arrow", "a7d7");
  await expect(page.locator(".board.flipped")).toBeVisible();
  await expectAccessible(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: info.outputPath("missed.png") });

  await board.open("/leaderboard");
  await expect(page.getByRole("row", { name: /stockfish:20/ })).toContainText("rated at most");
});
