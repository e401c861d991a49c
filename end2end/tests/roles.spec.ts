// A page says whom it acts for.

import { Board } from "../board.js";
import { expect, expectAccessible, test } from "../fixtures.js";

const TWO_PEOPLE = { white: "web-user", black: "web-user" };

test("where one page plays both sides, its buttons name the side, and resigning asks once", async ({ board, server }) => {
  await server.newGame({ ...TWO_PEOPLE, pgn: "e4" });
  const { page } = await board.open();
  await board.expectRole("Playing both sides");
  await board.button("White offers a draw").click();
  await board.button("Black declines").click();
  await expect(board.notice).toHaveText("The draw is declined.");
  await board.button("White resigns").dblclick();
  await expect(page.getByRole("alertdialog")).toContainText("Resign as White?");
  await expectAccessible(page);
  await board.button("No").click();
  await board.button("Undo White's move").click();
  await board.expectPiece("e2", "wP");
  await board.confirm("Black resigns");
  await expect(board.status).toContainText("White wins by resignation");
});

test("in an open game a person takes one side, which a reload keeps", async ({ board, server }) => {
  await server.newGame(TWO_PEOPLE);
  const { page } = await board.open();
  await page.getByLabel("Acting as").selectOption("Playing White");
  await board.click("e2", "e4");
  await board.expectLastMove("e4");
  await board.open();
  await board.expectRole("Playing White");
  await board.confirm("Resign");
  await expect(board.status).toContainText("Black wins by resignation");
});

test("a browser keeps every seat, each tab its own, and a new tab watches until it switches", async ({ board, server, context }) => {
  const { id, tokens } = await server.call("/api/games", { ...TWO_PEOPLE, private: true });
  const tab = async (fragment = "") => new Board(await context.newPage(), server.viewer).open(`/games/${id}${fragment}`);
  await board.open(`/games/${id}#seat=${tokens.white}`);
  await board.expectRole("Playing White");
  await expect(board.role).toContainText("Private game");
  const second = await tab();
  await second.expectRole("Playing White");
  await (await tab(`#seat=${tokens.black}.`)).expectRole("Playing Black");
  await (await tab(`#seat=${tokens.owner}`)).expectRole("Watching as owner");
  await second.open(`/games/${id}`);
  await second.expectRole("Playing White");

  const third = await tab();
  await third.expectRole("Watching");
  await expect(third.button(/Resign|Abort/)).toHaveCount(0);
  await third.page.getByLabel("Acting as").selectOption("Watching as owner");
  await third.confirm("Abort");
  await expect(board.status).toContainText("Game aborted");
});

test("a seat that an earlier release stored is still held", async ({ board, server }) => {
  const { id, tokens } = await server.call("/api/games", { ...TWO_PEOPLE, private: true });
  await board.open("/games");
  await board.page.evaluate(([key, token]) => localStorage.setItem(key, token), [`computer-chess.seat.${id}`, tokens.black]);
  await board.open(`/games/${id}`);
  await board.expectRole("Playing Black");
});

test.describe(() => {
  test.use({ failsRequests: true });

  test("a link that is cut short says so, and costs no seat", async ({ board, server, context }) => {
    const { id, tokens } = await server.call("/api/games", { ...TWO_PEOPLE, private: true });
    await board.open(`/games/${id}#seat=${tokens.white}`);
    await board.expectRole("Playing White");
    const other = await new Board(await context.newPage(), server.viewer).open(`/games/${id}#seat=${tokens.black.slice(0, 9)}`);
    await expect(other.page.getByText("This link does not fit the game")).toBeVisible();
    await other.expectRole("Playing White");
    await other.click("e2", "e4");
    await board.expectLastMove("e4");
  });
});

test("a double click starts one private game, whose creator finds its links again", async ({ board, server }) => {
  const { page } = await board.open("/games");
  await page.getByLabel("Black", { exact: true }).selectOption("web-user");
  await page.getByLabel("Private:").check();
  await board.button("Start game").dblclick({ delay: 100 });
  const link = await page.getByLabel("Link for Black").inputValue();
  await board.open();
  await board.open("/games");
  await page.locator("section", { hasText: "Your private games" }).getByRole("link").click();
  await expect(page.getByRole("dialog").getByLabel("Link for Black")).toHaveValue(link);
  await expectAccessible(page);
  await board.button("Close links").click();
  await page.getByLabel("Acting as").selectOption("Playing White");
  await board.click("e2", "e4");
  await board.expectLastMove("e4");
  expect((await server.call("/api/games")).games).toHaveLength(1);
});

test("a private centaur's person answers offers and resigns, and the agent's link says what it is for", async ({ board, server }) => {
  const { id, tokens } = await server.call("/api/games", { white: "centaur", black: "api-user", pgn: "e4 e5", private: true });
  const { page } = await board.open(`/games/${id}#seat=${tokens.white}`);
  await expect(page.getByText("This token is for White's agent, which uses the API. To play here, open its person's link.")).toBeVisible();
  await board.open(`/games/${id}#seat=${tokens.white_person}`);
  await server.call(`/api/games/${id}/draw`, { player: "black", action: "offer" }, tokens.black);
  await board.button("Decline").click();
  await server.call(`/api/games/${id}/undo`, { player: "black" }, tokens.black);
  await board.button("Allow undo").click();
  await board.expectLastMove("e4");
  await board.confirm("Resign");
  await expect(board.status).toContainText("Black wins by resignation");
});

test("Jev's sliders say whose they are", async ({ board, server }) => {
  const { id, tokens } = await server.call("/api/games", { white: "web-user", black: "jev", private: true });
  const { page } = await board.open(`/games/${id}#seat=${tokens.white}`);
  await page.getByText("Black's strategy").click();
  await expect(page.getByText("Only the game's owner can change this")).toBeVisible();
  await board.open(`/games/${id}#seat=${tokens.owner}`);
  await expect(page.getByLabel("Black's preset")).toBeEnabled();
});
