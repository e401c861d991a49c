// What needs an answer is in view, and nothing overprints, on every screen.

import type { Locator } from "@playwright/test";
import { boxOf } from "../board.js";
import { LONG_GAME, REASONS, expect, test } from "../fixtures.js";
import { layoutFaults } from "../layout.js";

const SIZES = [[390, 720], [667, 375], [844, 390], [768, 1024], [1024, 640], [1280, 720], [1280, 800], [1366, 768], [1920, 1080]];
const LONG_NAMES = { white_name: "W".repeat(40), black_name: "M".repeat(40), clock: { initial: 3 * 3600 } };

for (const [width, height] of SIZES) {
  test.describe(`${width}x${height}`, () => {
    test.use({ viewport: { width, height }, reducedMotion: "reduce" });

    test("the board, the clock and each question are in view, and nothing is cut off or overprinted", async ({ board, server }, info) => {
      const { page } = await board.open();
      const check = async (name: string, ...inView: Locator[]) => {
        for (const element of inView) await expect(element, name).toBeInViewport({ ratio: 0.99 });
        await expect.poll(() => page.evaluate(layoutFaults), name).toEqual([]);
        if (process.env.SCREENSHOTS) await page.screenshot({ path: info.outputPath(`${name}.png`) });
      };
      const [grid, clock] = [page.getByRole("grid"), board.player("White").getByRole("timer")];

      await page.getByText("Names, clock").click();
      await page.getByLabel("Minutes per side").fill("5");
      await check("form");
      await board.button("Start game").click();
      await check("started", grid, clock);

      await server.newGame({ ...LONG_NAMES, white: "centaur", pgn: LONG_GAME });
      await server.call("/api/game/suggest", { move: "Ne2", ...REASONS, strategic_reasoning: "A long plan. ".repeat(70) });
      await server.call("/api/game/draw", { player: "black", action: "offer" });
      const answers = ["Accept suggestion: Ne2", "Accept draw", "Decline"].map((name) => board.button(name));
      await check("suggestion", grid, clock, ...answers, page.getByText("Nothing hangs."));
      await server.call("/api/game/undo", { player: "black" });
      await check("three-questions", board.button("Allow undo"), grid, clock, ...answers);

      await server.newGame({ ...LONG_NAMES, black: "web-user", pgn: "e4 d5 exd5" });
      await board.button("White offers a draw").click();
      await check("both-sides", board.button("Black accepts"));
      await board.button("Black resigns").click();
      await check("confirmation", board.button("Yes, resign"));
      await board.button("Yes, resign").click();
      await check("ended", board.button("Rematch"));
      await board.button("Review with Stockfish").click();
      await expect(page.getByRole("img", { name: "Evaluation graph" })).toBeVisible();
      await check("reviewed");
      await page.getByRole("link", { name: "Analyse" }).click();
      await expect(page.locator(".arrow.best")).toBeAttached();
      await check("analysis", grid);
      await page.getByLabel("Paste a FEN or a PGN").fill(`[White "${LONG_NAMES.white_name}"]\n[Black "${LONG_NAMES.black_name}"]\n\n${LONG_GAME}`);
      await board.button("Load").click();
      await board.button("Ask").click();
      await expect(board.button("Play it on the board")).toBeVisible();
      await check("asked");
      await board.button("Edit position").click();
      await check("editor", grid);
      await board.open();

      await server.newGame({ ...LONG_NAMES, black: "jev" });
      await server.play("e4");
      const candidate = page.getByRole("list", { name: "Candidates" }).getByRole("button").nth(1);
      await expect(candidate).toBeVisible();
      if (width >= 1280) {
        await check("jev", grid, clock, candidate);
        expect((await boxOf(candidate)).x).toBeGreaterThan((await boxOf(clock)).x);
      }
      await page.getByText("Black's strategy").click();
      await candidate.click();
      await check("candidate", grid);

      const match = await server.call("/api/matches", { a: "sparring:0", b: "sparring:0", games: 2, max_plies: 20 });
      await expect.poll(async () => (await server.call(`/api/matches/${match.id}`)).status).toBe("finished");
      const { games } = (await server.call("/api/games")) as unknown as { games: { id: string }[] };
      await board.open(`/games/${games[0].id}`);
      await check("of-a-match", grid);

      await board.open("/games");
      await page.getByLabel("White", { exact: true }).selectOption("centaur");
      await page.getByText("Names, clock").click();
      await page.getByLabel("White's name").fill(LONG_NAMES.white_name);
      await page.getByLabel("Private:").check();
      await check("games");
      await board.button("Start game").click();
      await check("links", page.getByLabel("Link for White's person"));
      await page.locator("section", { hasText: "Your private games" }).getByRole("link").click();
      await check("links-again", board.button("Close links"));
      await board.button("Close links").click();
      await page.getByLabel("Acting as").selectOption("Watching as White's agent");
      await check("private");
    });
  });
}
