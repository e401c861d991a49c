import { Board } from "../board.js";
import { expect, expectAccessible, test } from "../fixtures.js";

test.use({ failsRequests: true });

test("a person finds their rating over several games, a restart and another browser", async ({ server, board, browser }, info) => {
  const { page } = board;
  await page.goto(`${server.viewer}/matches`);
  await page.getByRole("heading", { name: "Find my rating" }).click();
  await board.button("Begin").click();
  await expect(page.getByRole("alert")).toContainText("under which name");
  await page.getByLabel("Your name").fill("Zoë <b>");
  await page.getByLabel("Your chess").selectOption("I know the moves");
  await expectAccessible(page);
  await board.button("Begin").click();
  await expect(page.getByRole("heading", { name: "Rating of Zoë <b>" })).toBeVisible();
  const [run, ownLink] = [page.url(), await page.getByRole("link", { name: "your own link" }).getAttribute("href")];

  const sitDown = async (at: Board) => {
    await at.page.getByRole("button", { name: "Play as Zoë" }).click();
    await expect(at.button("Resign")).toBeVisible();
    return at.page.url();
  };
  const resign = async (at: Board) => {
    await at.button("Resign").click();
    await at.button("Yes, resign").click();
    await at.page.getByRole("link", { name: "Continue" }).click();
  };
  await sitDown(board);
  await expect(board.player("Black")).toContainText("rung 2");
  for (const name of ["Undo", "Offer draw"]) await expect(board.button(name)).toHaveCount(0);
  await resign(board);
  await expect(page.getByText("1 of 200 games")).toBeVisible();
  await expectAccessible(page);

  const unfinished = await sitDown(board);
  await page.goto("about:blank");
  await server.stop();
  await server.start();

  const elsewhere = new Board(await browser.newPage(), server.viewer);
  await elsewhere.page.goto(run);
  await expect(elsewhere.page.getByRole("button", { name: /^Play as/ })).toHaveCount(0);
  await elsewhere.page.goto(server.viewer + ownLink);
  expect(await sitDown(elsewhere)).toBe(unfinished);
  await resign(elsewhere);
  await expect(elsewhere.page.getByRole("region", { name: "Result" })).toContainText(/2 of 200 games.*below \d+ in lichess rapid/);
  if (process.env.SCREENSHOTS) await elsewhere.page.screenshot({ path: info.outputPath("rating.png") });
  await sitDown(elsewhere);

  await page.goto(run);
  await page.getByRole("button", { name: "Stop match" }).click();
  await expect(elsewhere.status).toContainText("Game adjourned");
  await elsewhere.page.close();
});

test("without weights Maia is refused in the form, which offers the download", async ({ server, board }) => {
  await server.stop();
  // The server's own API has no such file, and stands in for the makers'.
  await server.start("--maia-url", server.api);
  const { page } = await board.open();
  await page.getByLabel("Black", { exact: true }).selectOption("maia");
  await page.getByLabel("Black's rating").selectOption("1500");
  await board.button("Start game").click();
  await expect(page.getByText("Maia 1500 is not on the server")).toBeVisible();
  await board.button("Download Maia 1500, 1.3 MB").click();
  await expect(page.getByText("maia-1500.pb.gz could not be downloaded")).toBeVisible();
  await expectAccessible(page);

  await board.open("/analysis");
  await expect(page.getByRole("region", { name: "What people would play" }).getByRole("button")).toHaveText("Download Maia 1500, 1.3 MB");
});

test("a review and a profile say why, with arrows", async ({ server, board }, info) => {
  await server.newGame({ white_name: "Ada", pgn: "e4 d5" });
  await server.call("/api/game/move", { move: "Qg4", tactical_reasoning: "The queen is safe here." });
  await server.call("/api/game/move", { move: "Bxg4" });
  await server.call("/api/game/resign", { player: "white" });
  const { page } = await board.open();
  await board.button("Review with Stockfish").click();
  await board.button("Next mistake").click();
  const reason = "The queen on g4 can be taken by the bishop for nothing.";
  await expect(page.getByText(reason).first()).toBeVisible();
  await expect(page.locator('[data-arrow="c8g4"]')).toHaveCount(1);

  await page.goto(`${server.viewer}/players/Ada`);
  await expect(page.getByRole("main")).toContainText(new RegExp(`hanging a piece.*${reason}.*The queen is safe here`, "s"));
  await expectAccessible(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: info.outputPath("profile.png"), fullPage: true });
});

test("a namesake is asked before joining another person's rating", async ({ page, server }) => {
  const form = page.getByRole("form", { name: "Find my rating" });
  const begin = async (name: string) => {
    await page.goto(`${server.viewer}/matches`);
    await page.getByRole("heading", { name: "Find my rating" }).click();
    await form.getByLabel("Your name").fill(name);
    await form.getByRole("button", { name: "Begin" }).click();
  };
  await begin("Sam Lee");
  await expect(page.getByRole("button", { name: "Play as Sam Lee" })).toBeVisible();

  await begin(" sam lee");
  await expect(form).toContainText(/someone has played here under this name/i);
  await form.getByLabel("That was me").check();
  await form.getByRole("button", { name: "Begin" }).click();
  await expect(page.getByRole("button", { name: "Play as Sam Lee", exact: true })).toBeVisible();
});
