// The page speaks a player's language, and says only what is so.

import { Board } from "../board.js";
import { expect, test } from "../fixtures.js";

const WIRE_IDENTIFIER = /[a-z]_[a-z0-9]|#-?0/;

test.describe(() => {
  test.use({ failsRequests: true, viewport: { width: 390, height: 720 } });

  test("a refusal stands beside its field, in view and in the field's units", async ({ board }) => {
    const { page } = await board.open("/games");
    await page.getByLabel("White", { exact: true }).selectOption("jev");
    const folds = [page.getByText("Names, clock"), page.getByText("White's weights")];
    for (const [label, typed, message] of [
      ["Minutes per side", "2000", "Must be from 0.01 to 1440 minutes"],
      ["Minutes per side", "-5", "Must be from 0.01 to 1440 minutes"],
      ["Draw after", "0", /^Must be a whole number from 1 to 20000/],
      ["Depth", "99", /^Must be a whole number from 1 to 64/],
      ["Start from a FEN", "8/8/8/8/8/8/8/K7 w", "This position cannot occur: a king is missing"],
    ] as const) {
      const field = page.getByLabel(label);
      await page.evaluate(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
      await field.fill(typed);
      for (const fold of folds) await fold.click();
      await board.button("Start game").click();
      await expect(field).toHaveAccessibleDescription(message);
      await expect(field).toBeFocused();
      await expect(page.getByRole("alert")).toBeInViewport({ ratio: 0.99 });
      await field.fill("");
    }
  });

  test("a mistyped address gets a page", async ({ board, server }) => {
    const { page } = await board.open("/games/?player=x");
    await expect(page).toHaveURL(`${server.viewer}/games?player=x`);
    for (const [path, words] of [["/gmes", "There is no such page."], ["/games/gone", "There is no such game."]]) {
      await page.goto(server.viewer + path);
      await expect(page.getByRole("main").getByRole("paragraph")).toHaveText(words);
    }
  });
});

test("no wire identifier shows in a mated game, Jev's audits or the archive", async ({ board, server }) => {
  await server.call("/api/game/eval-quality", { quality: "fast" });
  await server.newGame({ pgn: "f3 e5 g4" });
  const { page } = await board.open();
  await expect(page.getByRole("img", { name: /Evaluation/ })).toHaveText("-M1");
  await server.play("Qh4");
  await expect(board.moves.getByRole("button").nth(2)).toHaveText("g4-M1");
  await expect(board.moves.getByRole("button").last()).toHaveText("Qh4#");

  await server.newGame({ white: "jev", black: "jev", strategy: "jev-verify", seed: 1, pace_ms: 0, max_plies: 12 });
  await expect(board.status).toContainText("Draw by adjudication");
  let said = "";
  for (const move of await board.moves.getByRole("button").all()) {
    await move.click();
    const san = await move.evaluate((button) => button.firstChild?.textContent);
    await expect(page.getByRole("complementary", { name: "Jev's judgement" })).toContainText(`played ${san}`);
    said += await page.locator("body").innerText();
  }
  expect(said).toContain("the chance that it");
  await board.open("/games");
  expect(said + (await page.locator("body").innerText())).not.toMatch(WIRE_IDENTIFIER);
});

test("only what was taken counts as captured, and an earlier position of a finished game is marked", async ({ board, server }) => {
  await server.newGame({ fen: "4k3/8/8/3n4/4P3/8/8/R3K3 w - - 0 1" });
  await server.play("exd5");
  await server.call("/api/game/resign", { player: "black" });
  await board.open();
  await expect(board.player("White").getByRole("img")).toHaveAccessibleName("Captured: knight");
  await expect(board.player("Black").getByRole("img", { includeHidden: true })).toHaveAttribute("aria-label", "Captured: nothing");
  await board.button("First position").click();
  await expect(board.status).toContainText("an earlier position");
});

test("the archive finds part of a name, and lists a match's games only when asked", async ({ board, server }) => {
  await server.newGame({ white_name: "Alice Smith-Müller", black: "engine", black_name: "Bot", pgn: "f3 e5 g4 Qh4" });
  const match = await server.call("/api/matches", { a: "sparring:0", b: "sparring:0", games: 2, max_plies: 20 });
  await expect.poll(async () => (await server.call(`/api/matches/${match.id}`)).status).toBe("finished");
  const { page } = await board.open("/games");
  const results = page.getByRole("table").getByRole("link");
  await expect(results).toHaveCount(1);
  await page.getByLabel("Include games of matches").check();
  for (const [typed, count] of [["", 3], ["smi", 1], ["muller", 1], ["level 10", 1], ["rung 0", 2], ["Sparring rung 0", 2], ["sparring:0", 2], ["GNU Chess level 10", 1], ["Web user", 1], ["GNU Chess", 1], ["%", 0]] as const) {
    await page.getByLabel("Player").fill(typed);
    await Promise.all([page.waitForEvent("load"), board.button("Filter").click()]);
    await expect(results).toHaveCount(count);
  }
});

for (const path of ["/", "/games"]) {
  test(`the form at ${path} remembers the last game, and says what its fold holds`, async ({ board }) => {
    const { page } = await board.open(path);
    await page.getByLabel("White", { exact: true }).selectOption("sparring");
    await page.getByLabel("White's rung").selectOption("2");
    await page.getByLabel("Black", { exact: true }).selectOption("web-user");
    await page.getByText("Names, clock").click();
    await page.getByLabel("Minutes per side").fill("5");
    await page.getByLabel("Increment").fill("3");
    await board.button("Start game").click();
    await board.confirm("Resign");
    await expect(board.button("Rematch")).toBeVisible();
    await board.open(path);
    await expect(page.getByText("5 min + 3 s")).toBeVisible();
    await expect(page.getByLabel("White's rung")).toHaveValue("2");
    await board.button("Start game").click();
    await board.expectRole("Playing Black");
    await expect(board.player("Black").getByRole("timer")).toHaveText("5:00");
  });
}

test("a rematch swaps the colours and keeps the clock, on the main table and in private", async ({ board, server, browser }) => {
  const options = { white: "web-user", white_name: "Ada", clock: { initial: 300 }, pgn: "f3 e5 g4" };
  const first = await server.newGame(options);
  await server.play("Qh4");
  await board.open();
  await board.button("Rematch").dblclick();
  await board.expectRole("Playing Black");
  const late = await board.page.request.post(`${server.viewer}/game/rematch`, { data: { game: first.state.id, venue: "MainTable" } });
  expect((await late.json()).started.id).toBe((await server.call("/api/game")).id);
  expect(await server.call("/api/game")).toMatchObject({ player_names: { black: "Ada" }, time_control: { initial: 300 } });

  const { id, tokens } = await server.call("/api/games", { ...options, black: "web-user", private: true });
  await board.open(`/games/${id}#seat=${tokens.white}`);
  const guest = await new Board(await browser.newPage(), server.viewer).open(`/games/${id}#seat=${tokens.black}`);
  await board.confirm("Resign");
  await board.button("Rematch").click();
  await expect(board.button("Rematch offered")).toBeDisabled();
  await guest.button("Accept the rematch").click();
  await board.expectRole("Playing Black");
  await guest.expectRole("Playing White");
  expect(guest.page.url()).toBe(board.page.url());
  expect(guest.page.url()).not.toContain(id);
  await guest.page.close();
});

test("a reload keeps the flip, and a typed premove is played in its turn", async ({ board, server }) => {
  await server.newGame({ pgn: "e4" });
  await board.open();
  await board.button("Flip board").click();
  await board.open();
  await expect(board.player("Black")).toHaveClass(/bottom/);
  await board.type("exd5");
  await expect(board.status).toContainText("your premove is exd5");
  await server.play("d5");
  await board.expectLastMove("exd5");
  await board.type("Nf3");
  await board.expectMarked("premove", ["f3", "g1"]);
  await board.page.keyboard.press("Escape");
  await board.expectMarked("premove", []);
});

test("arrows stay in the promotion picker, and the page's keys work on a square", async ({ board, server }) => {
  await server.newGame({ pgn: "h4 g5 hxg5 h6 gxh6 a6 h7 a5" });
  const { page } = await board.open();
  await board.click("h7", "g8");
  await expect(board.button("Promote to queen")).toBeFocused();
  for (const key of ["ArrowUp", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await board.expectLastMove("hxg8=N");
  await expect(board.square("g8")).toBeFocused();
  await page.keyboard.press("f");
  await expect(board.player("Black")).toHaveClass(/bottom/);
  await page.keyboard.press("Home");
  await board.expectPiece("h2", "wP");
});
