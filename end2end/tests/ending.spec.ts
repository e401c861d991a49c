// The end of a long game against a model, its review and Try again.

import type { Locator } from "@playwright/test";
import { LONG_GAME, expect, expectAccessible, test } from "../fixtures.js";
import { layoutFaults } from "../layout.js";
import { useModels } from "../model.js";

const THOUGHT = "The kingside is loose, so I look for a way in. A knight on g4 would eye f2, but the queen guards it.\n\nI keep the tension and improve my worst piece.";

for (const [width, height] of [[1280, 720], [1366, 620], [390, 720]]) {
  test(`the result, the review and the reasoning are in view together at ${width}x${height}`, async ({ board, server }, info) => {
    await useModels(server, info.outputPath("players.toml"), { "stand-in": (legal) => legal.find((move) => move.includes("x")) ?? legal[0] }, THOUGHT);
    await server.newGame({ black: undefined, black_player: "stand-in", pgn: LONG_GAME.split(" ").slice(0, 48).join(" ") });
    for (let plies = 48; plies < 60; plies += 2) {
      await server.play((await server.legalMoves())[0]);
      await expect.poll(() => server.moves()).toHaveLength(plies + 2);
    }
    await server.call("/api/game/resign", { player: "white" });
    await board.page.setViewportSize({ width, height });
    const { page } = await board.open();
    const check = async (name: string, ...inView: Locator[]) => {
      for (const element of [page.getByRole("grid"), ...inView]) await expect(element, name).toBeInViewport({ ratio: 0.99 });
      await expect.poll(() => page.evaluate(layoutFaults), name).toEqual([]);
      await expectAccessible(page);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: info.outputPath(`${name}.png`), fullPage: name === "mistake" });
    };

    await check("ended", board.status, board.button("Rematch"), board.button("Review with Stockfish"));
    await board.button("Review with Stockfish").click();
    await board.button("Next mistake").click({ timeout: 90_000 });
    const verdict = page.getByRole("group", { name: "Stockfish's verdict" });
    await expect(verdict).toContainText(/Blunder|Mistake/);
    await board.button("Back to live").click();
    for (let steps = 0; steps < 3; steps++) await board.button("Previous move").click();
    await expect(page.getByText("The kingside is loose")).toBeVisible();
    await check("mistake", verdict, board.button("Next mistake"), board.button("Previous move"));
    if (width > height) expect((await board.moves.boundingBox())?.height).toBeGreaterThan(5 * 28);

    await board.button("Next mistake").click();
    await page.getByRole("link", { name: "Try again" }).click();
    await expect(board.link).toHaveText(/^Live/);
    await check("try-again", page.getByText("Find a better move"), board.button("Show the answer"));
    await board.button("Show the answer").click();
    await check("answer", page.getByText("was the best move"));
    await page.getByRole("link", { name: "Back to the game" }).click();
    await expect(verdict).toContainText(/Blunder|Mistake/);
  });
}

test("a game that was over where it began offers no rematch", async ({ board, server }) => {
  await server.newGame({ pgn: "f3 e5 g4 Qh4" });
  await board.open();
  await expect(board.button("Review with Stockfish")).toBeVisible();
  await expect(board.button("Rematch")).toBeHidden();
});
