import { expect, test } from "../fixtures.js";

test("matched and split styles apply and are remembered", async ({ board }) => {
  const { page } = await board.open();
  const choose = (group: string, name: string) => page.getByRole("group", { name: group, exact: true }).getByLabel(name).check();
  const expectArt = async (art: { a1: string; b1: string; white: string; black: string }) => {
    await expect(board.square("a1")).toHaveCSS("background-image", new RegExp(`${art.a1}/dark`));
    await expect(board.square("b1")).toHaveCSS("background-image", new RegExp(`${art.b1}/light`));
    await expect(board.piece("e1")).toHaveCSS("background-image", new RegExp(`${art.white}/wK`));
    await expect(board.piece("e8")).toHaveCSS("background-image", new RegExp(`${art.black}/bK`));
  };
  await board.button("Settings").click();
  await choose("Board", "Forest");
  await choose("Pieces", "Facet");
  await expectArt({ a1: "forest", b1: "forest", white: "facet", black: "facet" });
  await page.getByLabel("dark and light squares separately").check();
  await page.getByLabel("each side's pieces separately").check();
  await choose("Light squares", "Plum");
  await choose("Black pieces", "Pixel");
  await board.open();
  await expectArt({ a1: "forest", b1: "plum", white: "facet", black: "pixel" });
});

for (const stored of ["{broken", '{"dark": 5}', '{"pieces": {"white": "gone", "black": "gone"}}']) {
  test(`stored choices of ${stored} give the defaults`, async ({ board }) => {
    await board.page.addInitScript((value) => localStorage.setItem("computer-chess.appearance", value), stored);
    await board.open();
    await expect(board.piece("e1")).toHaveCSS("background-image", /club\/wK/);
  });
}

test.describe("when an image fails", () => {
  test.use({ failsRequests: true });

  test("both armies become glyphs, one white and one black", async ({ board }) => {
    await board.page.route("**/bN.svg", (route) => route.abort());
    await board.open();
    const glyph = (square: string) =>
      board.piece(square).evaluate((piece) => {
        const { content, color } = getComputedStyle(piece, "::before");
        return content[1] + color;
      });
    await expect.poll(() => glyph("g8")).toBe("♞rgb(22, 21, 26)");
    expect(await glyph("g1")).toBe("♞rgb(255, 255, 255)");
  });
});
