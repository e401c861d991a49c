import { REASONS, expect, test } from "../fixtures.js";

test("the last move's arrow fades after a minute, and a new game clears it", async ({ board, server }) => {
  await server.newGame();
  await server.play("e4");
  // The page goes by the server's time, so each poll is answered as if a given time had passed.
  let passed = 0;
  await board.page.addInitScript("delete window.EventSource");
  await board.page.route("**/state?*", async (route) => {
    const state = await (await fetch(route.request().url())).json();
    await route.fulfill({ json: { ...state, server_time: Math.round((state.last_move?.ts ?? 0) * 1000) + passed } });
  });
  const { page } = await board.open();
  const layer = page.locator("g:has(> [data-arrow=e2e4].last-move)");
  await expect(layer).toHaveCSS("opacity", "0.38");
  passed = 61_000;
  await expect(layer).toHaveCSS("opacity", "0");
  await server.newGame();
  await expect(page.locator("[data-arrow]")).toHaveCount(0);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a centaur's person reads a suggestion, accepts one and overrides the next", async ({ board, server }) => {
  await server.newGame({ white: "centaur" });
  const { page } = await board.open();
  await expect(board.status).toContainText("waiting for a suggestion from the API");
  await server.call("/api/game/suggest", { move: "e4", chat: "Try this", ...REASONS });
  await expect(page.locator("[data-arrow=e2e4].suggestion .shaft")).not.toHaveCSS("stroke-dasharray", "none");
  await board.expectMarked("suggested", ["e2", "e4"]);
  await expect(page.getByRole("group", { name: "The agent's reasoning" })).toHaveText(/Try this.*Nothing hangs.*Take the centre/);
  await board.button("Accept suggestion: e4").click();
  await board.expectLastMove("e4");
  await expect(board.moves).toContainText("Try this");

  await server.play("e5");
  await server.call("/api/game/suggest", { move: "Qh5", ...REASONS });
  await expect(board.button("Accept suggestion: Qh5")).toBeVisible();
  await board.drag("g1", "f3");
  await board.expectLastMove("Nf3");
  await expect(page.locator("[data-arrow].suggestion")).toHaveCount(0);
  await expect(board.button(/^Accept suggestion: /)).toBeHidden();
});

test("threats show on a toggle", async ({ board, server }) => {
  await server.newGame({ pgn: "e4 Nf6" });
  const { page } = await board.open();
  await expect(page.locator(".threat")).toHaveCount(0);
  await board.button("Show threats").click();
  await expect(page.locator(".threat")).toHaveAttribute("data-arrow", "f6e4");
});

test("right-drag draws arrows and rings, again erases, and a click clears", async ({ board }) => {
  const { page } = await board.open();
  await board.drag("g1", "f3", "right");
  await board.drag("d4", "d4", "right");
  await page.keyboard.down("Alt");
  await board.drag("a1", "b6", "right");
  await page.keyboard.up("Alt");
  await expect(page.locator(".green[data-arrow=g1f3], .green.ring, .blue[data-arrow=a1a6]")).toHaveCount(3);
  await board.drag("g1", "f3", "right");
  await expect(page.locator(".drawn")).toHaveCount(2);
  await board.click("h5");
  await expect(page.locator(".drawn")).toHaveCount(0);
});
