import { expect, test } from "../fixtures.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("history is previewed by click and by key, while the game goes on", async ({ board, server }) => {
  await server.newGame({ pgn: "e4 d5 exd5" });
  const { page } = await board.open();
  await expect(board.player("White").getByRole("img")).toHaveAccessibleName("Captured: pawn");
  await expect(board.player("White")).toContainText("+1");
  await board.button("e4").click();
  await board.expectPiece("d7", "bP");
  await board.button("Copy FEN").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
  await server.play("Qxd5");
  await board.expectLastMove("Qxd5");
  await page.keyboard.press("ArrowRight");
  await board.expectPiece("d5", "bP");
  await board.click("e4");
  await board.expectMarked("selected", []);
  await board.button("Back to live").click();
  await board.expectPiece("d5", "bQ");
});

test("chat rides on a move, and hint budgets are in words", async ({ board, server }) => {
  await server.newGame({ white_name: "Home", friend_limits: { stockfish: { 20: -1 } } });
  const { page } = await board.open();
  await page.getByLabel("Chat").fill("Good luck!");
  await board.click("e2", "e4");
  await expect(board.moves.getByRole("listitem")).toHaveText(/e4.*Home Good luck!/);
  await expect(page.getByLabel("Chat")).toBeDisabled();
  await server.call("/api/game/phone-a-friend", { level: 10, engine: "stockfish" });
  await expect(board.player("Black").getByRole("listitem")).toHaveText([
    "L10 GNU Chess: 2",
    "L20 GNU Chess: 1",
    "L10 Stockfish: 1",
    "L20 Stockfish: unlimited",
    "Stockfish Eval: 1",
  ]);
  await expect(board.player("Black")).toContainText("to move");
  await board.confirm("Resign");
  await expect(board.status).toHaveText("0–1Black wins by resignation");
});

test("a machine's thinking time comes from the server, so a reload keeps it", async ({ board, server }) => {
  await server.newGame({ black: "jev", black_search: { depth: 64, budget_ms: 60000 } });
  await board.open();
  await board.click("e2", "e4");
  const aSecondOrMore = /thinking… [1-9]\d*\.\ds/;
  await expect(board.player("Black")).toContainText(aSecondOrMore);
  expect(await (await board.page.request.get(server.viewer)).text()).toMatch(aSecondOrMore);
  await expect(board.status).toContainText("Black to move");
});

test("the eval bar follows the game at the chosen quality", async ({ board, server }) => {
  await server.newGame({ pgn: "f3 e5 g4" });
  const { page } = await board.open();
  const bar = page.getByRole("img", { name: /Evaluation/ });
  await expect(bar).toBeHidden();
  await board.button("Settings").click();
  await page.getByRole("radio", { name: /Fast.*keeps up with any game/ }).check();
  await board.button("Close settings").click();
  await expect(bar).toHaveText("-M1");
  await server.play("a6");
  await expect(bar).toHaveText(/^-\d\.\d$/);
  await server.newGame({ pgn: "f3 e5 g4 Qh4" });
  await expect(bar).toHaveText("0–1");
});
