import { expect, test } from "../fixtures.js";

test("a game of Chess960 starts from the form, and the king castles onto its rook", async ({ board, server }) => {
  const { page } = await board.open();
  await page.getByLabel("Black", { exact: true }).selectOption("api-user");
  await page.getByText("Names, clock").click();
  await page.getByLabel("Chess960").check();
  await page.getByLabel("Starting position, 0").fill("3");
  await board.button("Start game").click();
  await board.expectPiece("f1", "wK");
  await board.drag("f1", "g1");
  await board.expectLastMove("O-O");
  await board.expectPiece("g1", "wK");
  await board.expectPiece("f1", "wR");
  expect(await server.moves()).toEqual(["f1g1"]);
  await page.reload();
  await board.expectPiece("g1", "wK");
});
