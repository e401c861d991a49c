// A press does what it was meant to do.

import { boxOf } from "../board.js";
import { REASONS, expect, test } from "../fixtures.js";
import { useModels } from "../model.js";

for (const [width, height] of [[390, 720], [667, 375], [1366, 768]]) {
  test(`no control moves when a suggestion or an offer arrives, at ${width} px`, async ({ board, server }) => {
    await board.page.setViewportSize({ width, height });
    await server.newGame({ white: "centaur", pgn: "e4 e5" });
    const { page } = await board.open();
    const controls = [page.locator(".suggestion button"), board.button("Resign"), board.button("Flip board"), page.getByLabel("Type a move")];
    const places = () => Promise.all(controls.map(boxOf));
    const before = await places();
    await server.call("/api/game/undo", { player: "black" });
    await expect(board.button("Allow undo")).toBeVisible();
    const allow = await boxOf(board.button("Allow undo"));
    await server.call("/api/game/suggest", { move: "Nf3", ...REASONS, strategic_reasoning: "A long plan. ".repeat(70) });
    await server.call("/api/game/draw", { player: "black", action: "offer" });
    await expect(board.button("Accept draw")).toBeVisible();
    expect([await places(), await boxOf(board.button("Allow undo"))]).toEqual([before, allow]);
  });
}

test("a double click on a question's answer presses nothing else, and the focus stays in the panel", async ({ board }) => {
  const { page } = await board.open();
  await board.button("Start game").click();
  await expect(page.locator(".status")).toBeFocused();
  await board.drag("e2", "e4");
  await board.button("Resign").click();
  await page.keyboard.press("Escape");
  await expect(board.button("Resign")).toBeFocused();
  await board.button("Resign").click();
  const { x, y } = await boxOf(board.button("Yes, resign"));
  await page.mouse.click(x + 9, y + 9);
  await expect(board.button("Rematch")).toBeVisible();
  await board.button("Flip board").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(board.player("White")).toHaveClass(/bottom/);
});

test("a premove chooses its promotion", async ({ board, server }) => {
  await server.newGame({ fen: "8/P6k/8/8/8/8/7P/K7 b - - 0 1" });
  await board.open();
  await board.click("a7", "a8");
  await board.button("Promote to knight").click();
  await server.play("Kg6");
  await board.expectLastMove("a8=N");
});

test("each quick press on Step gives a move, and a pause buys no answer twice", async ({ board, server }, info) => {
  const waiting: (() => void)[] = [];
  let requests = 0;
  const slow = async (legal: string[]) => {
    if (requests++ === 0) await new Promise<void>((answer) => waiting.push(answer));
    return legal[0];
  };
  await useModels(server, info.outputPath("players.toml"), { slow }, "");
  const { page } = await board.open();
  await page.request.post(`${server.viewer}/game/start`, { data: { white_player: "slow", black_player: "slow", pace_ms: 0 } });
  await expect.poll(() => requests).toBe(1);
  for (const name of ["Pause", "Resume", "Pause", "Step"]) await board.button(name).click();
  waiting.pop()?.();
  await expect(board.moves.getByRole("button")).toHaveCount(1);
  await board.button("Step").click({ clickCount: 6 });
  await expect(board.moves.getByRole("button")).toHaveCount(7);
  await expect(board.status).toContainText("paused");
  expect(requests).toBe(7);
});
