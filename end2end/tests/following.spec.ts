// The page is a function of the game: nothing outlives the turn or the game that it belongs to.

import { Board } from "../board.js";
import { LONG_GAME, REASONS, expect, test } from "../fixtures.js";

test("the move list follows new moves, chat and the move on show", async ({ board, server }) => {
  await server.newGame();
  const { page } = await board.open();
  await server.play(LONG_GAME);
  await server.call("/api/game/move", { move: "Ne2", chat: "Still there?" });
  await expect(board.moves.getByText("Still there?")).toBeInViewport({ ratio: 0.9 });
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await expect(board.moves.getByRole("button").first()).toBeInViewport({ ratio: 0.9 });
  await page.keyboard.press("End");
  await server.call("/api/game/draw", { player: "black", action: "offer" });
  await expect(board.button("Accept draw")).toBeVisible();
  await expect(board.moves.getByRole("button").last()).toBeInViewport({ ratio: 0.9 });
});

test("a private centaur's person sees each suggestion as it comes, and both their chats are kept", async ({ board, server }) => {
  const { id, tokens } = await server.call("/api/games", { white: "centaur", black: "api-user", private: true });
  const { page } = await board.open(`/games/${id}#seat=${tokens.white_person}`);
  await board.expectRole("Playing White");
  const suggest = (move: string) => server.call(`/api/games/${id}/suggest`, { move, chat: `Try ${move}`, ...REASONS }, tokens.white);
  await suggest("e4");
  await expect(board.button("Accept suggestion: e4")).toBeVisible();
  await suggest("d4");
  await expect(board.button(/^Accept suggestion/)).toHaveText("Accept suggestion: d4");
  await page.getByLabel("Chat").fill("As you say");
  await board.button("Accept suggestion: d4").click();
  await expect(board.moves).toHaveText(/d4.*White's agent Try d4.*White As you say/);
});

test("a premove, a selection and unsent chat end with their game", async ({ board, server }) => {
  await server.newGame();
  const { page } = await board.open();
  await page.getByLabel("Chat").fill("Unsent");
  await server.call("/api/game/abort", {});
  await board.button("Start game").click();
  await expect(board.status).toContainText("your move");
  await expect(page.getByLabel("Chat")).toHaveValue("");

  await server.play("e4");
  await board.expectLastMove("e4");
  await board.click("f2", "f3", "g1");
  await board.expectMarked("premove", ["f2", "f3"]);
  await server.newGame();
  await expect(board.status).toContainText("your move");
  await board.expectMarked("selected", []);
  await board.click("d2", "d4");
  await expect.poll(() => server.moves()).toEqual(["d2d4"]);
});

test("an undo drops a waiting premove", async ({ board, server }) => {
  await server.newGame({ pgn: "e4 e5 Nf3" });
  await board.open();
  await board.button("Undo").click();
  await expect(board.page.getByText("White asks to undo")).toBeVisible();
  await board.click("a2", "a3");
  await board.expectMarked("premove", ["a2", "a3"]);
  await server.call("/api/game/undo", { player: "black" });
  await board.expectLastMove("e5");
  await board.click("d2", "d4");
  await expect.poll(() => server.moves()).toEqual(["e2e4", "e7e5", "d2d4"]);
});

test("a notice gives way to news", async ({ board, server }) => {
  await server.newGame();
  await board.open();
  await board.type("e5");
  await expect(board.notice).toContainText("e5 is not legal");
  await server.play("e4");
  await expect(board.notice).toBeEmpty();
  await board.button("Offer draw").click();
  await expect(board.button("Offer draw")).toBeDisabled();
  await server.call("/api/game/draw", { player: "black", action: "decline" });
  await expect(board.notice).toHaveText("The draw is declined.");
  await server.call("/api/game/resign", { player: "black" });
  await expect(board.status).toContainText("White wins");
  await expect(board.notice).toBeEmpty();
});

test("looking back ends with an undo, and does not return as the game grows", async ({ board, server }) => {
  await server.newGame({ white: "api-user", pgn: "e4 e5 Nf3 Nc6" });
  await board.open();
  await board.button("Nf3").click();
  for (const player of ["white", "black"]) await server.call("/api/game/undo", { player });
  await server.play("d4 d5 c4");
  await board.expectPiece("c4", "wP");
});

test("a game that ends while the games page is open moves to the archive", async ({ board, server, context }) => {
  await server.newGame({ white_name: "Ada" });
  const { page } = await board.open("/games");
  await expect(page.getByRole("region", { name: "In progress" })).toContainText("Ada");
  const game = await new Board(await context.newPage(), server.viewer).open();
  await game.confirm("Resign");
  await page.bringToFront();
  await expect(page.getByRole("row", { name: /Ada/ })).toContainText("Black wins by resignation");
  await expect(page.getByText("No game is in progress.")).toBeVisible();
});
