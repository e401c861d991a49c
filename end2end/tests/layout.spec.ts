import { boxOf } from "../board.js";
import { REASONS, expect, expectAccessible, test } from "../fixtures.js";

const overflow = () => {
  const { scrollWidth, scrollHeight } = document.documentElement;
  return { across: Math.max(0, scrollWidth - innerWidth), down: scrollHeight - innerHeight };
};

test("the board fills a laptop's window without scrolling, and follows its size", async ({ board }) => {
  const { page } = await board.open();
  const width = async () => (await boxOf(page.getByRole("grid"))).width;
  expect(await width()).toBeGreaterThanOrEqual(600);
  expect(await page.evaluate(overflow)).toEqual({ across: 0, down: 0 });
  await page.setViewportSize({ width: 1920, height: 1003 });
  await expect.poll(width).toBe(936);
});

test("nothing shifts when banners and buttons come and go", async ({ board, server }) => {
  await server.newGame({ white: "centaur" });
  const { page } = await board.open();
  const landmarks = [page.getByRole("grid"), page.locator(".status"), board.player("White"), board.button("Flip board")];
  const places = () => Promise.all(landmarks.map(boxOf));
  const before = await places();
  await server.call("/api/game/suggest", { move: "e4", ...REASONS });
  await server.call("/api/game/draw", { player: "black", action: "offer" });
  await expect(board.button("Accept draw")).toBeVisible();
  expect(await places()).toEqual(before);
  await board.confirm("Restart");
  await expect(board.button("Start game")).toBeVisible();
  expect(await places()).toEqual(before);
});

for (const [width, height] of [[1366, 768], [390, 844]]) {
  for (const colorScheme of ["light", "dark"] as const) {
    test.describe(`${width} px, ${colorScheme}`, () => {
      test.use({ viewport: { width, height }, colorScheme });

      test("hostile and long text stays text, inside its box, on pages that axe passes", async ({ board, server }) => {
        const hostile = "</script><img src=x onerror=alert(1)>";
        const { page } = await board.open();
        await expectAccessible(page);
        const brightness = await page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
        expect(brightness > 128).toBe(colorScheme === "light");

        await server.newGame({ white: "api-user", black: "centaur", white_name: hostile, black_name: "ש".repeat(40), clock: { initial: 600 } });
        await server.call("/api/game/move", { move: "e4", chat: hostile + "W".repeat(200), tactical_reasoning: hostile });
        await server.call("/api/game/suggest", { move: "e5", ...REASONS, chat: "\u202e" + "م".repeat(200), tactical_reasoning: "x".repeat(1000) });
        await board.open();
        await expect(board.player("White")).toContainText(hostile);
        await expect(board.moves).toContainText(hostile);
        expect((await page.evaluate(overflow)).across).toBe(0);
        await expectAccessible(page);

        await board.button("Settings").click();
        await expectAccessible(page);
        await page.keyboard.press("Escape");
        await board.confirm("Restart");
        await page.getByText("Names, clock").click();
        await expectAccessible(page);

        await server.newGame({ white_name: hostile });
        await page.getByRole("link", { name: "Games" }).click();
        await expect(page.getByRole("table")).toContainText(hostile);
        await expect(page.locator("main img")).toHaveCount(0);
        expect((await page.evaluate(overflow)).across).toBe(0);
        await expectAccessible(page);
      });
    });
  }
}

test.describe("without scripts", () => {
  test.use({ javaScriptEnabled: false });

  test("the position shows", async ({ board, server }) => {
    await server.newGame();
    await server.play("e4");
    await board.page.goto(server.viewer);
    await board.expectPiece("e4", "wP");
    expect((await boxOf(board.piece("e4"))).width).toBeGreaterThan(75);
  });
});
