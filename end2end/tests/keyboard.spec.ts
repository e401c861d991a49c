import { expect, test } from "../fixtures.js";

test("a whole game is played by cursor keys and typed moves, and announced", async ({ board, server }) => {
  await server.newGame({ black: "web-user", fen: "7k/4P1pp/8/8/8/8/4P3/4K3 w - - 0 1" });
  const { page } = await board.open();
  const press = async (keys: string) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  const announcement = page.locator(".status [aria-live]");
  await page.getByRole("link", { name: "Leaderboard" }).focus();
  await press("Tab");
  await expect(page.getByRole("gridcell", { name: "e2, white pawn" })).toBeFocused();
  await expect(board.square("e2")).toHaveCSS("outline-style", "solid");
  await press("Enter ArrowUp ArrowUp");
  await expect(page.getByRole("gridcell", { name: "e4, empty, possible move" })).toBeFocused();
  await press("Space");
  await expect(announcement).toContainText("White: pawn e2 to e4");

  await press("Tab Tab");
  await page.keyboard.type("h4\n");
  await expect(page.getByRole("alert")).toContainText("cannot reach h4");
  await press("Backspace");
  await page.keyboard.type("6\n");
  await expect(announcement).toContainText("Black: pawn h7 to h6");

  await press("Shift+Tab Shift+Tab ArrowUp ArrowUp ArrowUp Enter ArrowUp Enter");
  await expect(board.button("Promote to queen")).toBeFocused();
  await press("Enter");
  await expect(announcement).toContainText("promotes to queen, check");
  await expect(board.square("e8")).toBeFocused();

  await press("Tab Tab");
  for (const san of ["Kh7", "e5", "g6", "e6", "h5", "Qf8", "h4", "e7", "h3", "e8=Q", "h2", "Qef7#"]) {
    await page.keyboard.type(`${san}\n`);
    await board.expectLastMove(san);
  }
  await expect(board.status).toContainText("White wins by checkmate");
});

test("with reduced motion nothing slides", { tag: "@emulation" }, async ({ board, server }) => {
  await server.newGame();
  await board.open();
  await server.play("e4");
  await expect(board.piece("e4")).toHaveCSS("animation-name", "slide");
  await board.page.emulateMedia({ reducedMotion: "reduce" });
  await expect(board.piece("e4")).toHaveCSS("animation-name", "none");
});
