import type { Locator } from "@playwright/test";
import { boxOf } from "../board.js";
import { expect, holdRequest, test } from "../fixtures.js";

test("a person drags and clicks through a game to mate, and downloads it", async ({ board, server }) => {
  await server.newGame({ black: "web-user" });
  const { page } = await board.open();
  await board.click("f2");
  await board.expectMarked("selected", ["f2"]);
  await board.expectMarked("target", ["f3", "f4"]);
  await board.click("f3");
  await board.expectLastMove("f3");
  await board.drag("e7", "e5");
  await board.expectLastMove("e5");
  await board.drag("g2", "g4");
  await board.expectLastMove("g4");
  await board.click("d8", "h4");
  await expect(board.status).toContainText("Black wins by checkmate");
  await board.expectMarked("last", ["d8", "h4"]);
  await board.expectMarked("check", ["e1"]);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download transcript (PGN)" }).click();
  const chunks = await (await (await download).createReadStream()).toArray();
  expect(chunks.join("")).toContain("1. f3 e5 2. g4 Qh4# 0-1");
});

test("a piece is let go by a second click, a bad drop or a drag back home", async ({ board, server }) => {
  await server.newGame();
  const { page } = await board.open();
  await board.click("e2", "g1");
  await board.expectMarked("selected", ["g1"]);
  await board.click("g1");
  await board.expectMarked("selected", []);
  await board.drag("e2", "e5");
  await board.expectMarked("selected", []);

  await board.hover("e2");
  await page.mouse.down();
  await board.hover("e4");
  await expect(board.piece("e2")).toHaveCSS("opacity", "0.3");
  const [held, under] = [await boxOf(page.locator(".held")), await boxOf(board.square("e4"))];
  expect(Math.hypot(held.x - under.x, held.y - under.y)).toBeLessThan(2);
  await board.hover("e2");
  await page.mouse.up();
  await board.expectMarked("selected", []);
  expect((await server.call("/api/game")).last_move).toBeNull();
});

test("a pawn promotes to a knight, after a change of mind", async ({ board, server }) => {
  await server.newGame({ fen: "8/4P1k1/8/8/8/8/P7/4K3 w - - 0 1" });
  const { page } = await board.open();
  await board.drag("e7", "e8");
  await page.getByRole("dialog", { name: "Promotion" }).click({ position: { x: 20, y: 400 } });
  await board.expectPiece("e7", "wP");
  await board.click("e7", "e8");
  await page.keyboard.press("f");
  const left = async (element: Locator) => Math.round(((await element.boundingBox())?.x ?? NaN) / 10);
  await expect.poll(async () => (await left(board.square("e8"))) < (await left(board.square("d8")))).toBe(true);
  expect(Math.abs((await left(board.button("Promote to knight"))) - (await left(board.square("e8"))))).toBeLessThan(2);
  await board.button("Promote to knight").click();
  await board.expectLastMove("e8=N+");
  await board.expectPiece("e8", "wN");
});

test("pieces slide in castling, en passant and history jumps, but not when dropped", async ({ board, server }) => {
  await server.newGame({ fen: "r3k3/3p4/8/4P3/8/8/8/4K2R w Kq - 0 1" });
  const { page } = await board.open();
  const slid: string[] = [];
  await page.exposeFunction("slid", (square: string) => slid.push(square));
  await page.evaluate(`addEventListener("animationstart", (event) => {
    if (event.animationName === "slide") slid(event.target.parentNode.dataset.square);
  })`);
  const expectSlides = async (squares: string[]) => {
    await expect.poll(() => [...slid].sort()).toEqual(squares);
    slid.length = 0;
  };
  await board.click("e1", "h1");
  await expectSlides(["f1", "g1"]);
  await board.expectLastMove("O-O");
  await server.play("d5");
  await expectSlides(["d5"]);
  await board.drag("e5", "d6");
  await board.expectLastMove("exd6");
  await expect(board.piece("d5")).toHaveCount(0);
  await server.play("O-O-O");
  await expectSlides(["c8", "d8"]);
  await board.button("First position").click();
  await expectSlides(["a8", "e1", "e5", "e8", "h1"]);
});

test("a premove plays when it is legal, and vanishes when it is not or is cancelled", async ({ board, server }) => {
  await server.newGame();
  await server.play("e4");
  await board.open();
  await board.drag("e4", "d5");
  await board.expectMarked("premove", ["d5", "e4"]);
  await board.expectPiece("e4", "wP");
  await server.play("d5");
  await board.expectLastMove("exd5");

  await board.click("d2", "d4");
  await board.square("a5").click({ button: "right" });
  await board.expectMarked("premove", []);
  await board.click("d5", "e6");
  await server.play("a6");
  await board.expectLastMove("a6");
  await board.expectMarked("premove", []);
  await expect(board.status).toContainText("your move");
});

test("a recapture and castling by king and rook are premoved by clicks", async ({ board, server }) => {
  await server.newGame({ pgn: "e4 e5 Nf3 Nc6 Bc4 Bc5 d4" });
  await board.open();
  await board.click("f3", "d4");
  await server.play("exd4");
  await board.expectLastMove("Nxd4");
  await board.click("e1", "h1");
  await server.play("a6");
  await board.expectLastMove("O-O");
});

test("a lone web player sits at the bottom, and the board flips", async ({ board, server }) => {
  await server.newGame({ white: "api-user", black: "web-user" });
  await board.open();
  const blackIsBelow = async () => (await board.centre("e8")).y > (await board.centre("e1")).y;
  expect(await blackIsBelow()).toBe(true);
  const labels = await board.square("h8").evaluate((corner) => ["::before", "::after"].map((part) => getComputedStyle(corner, part).content));
  expect(labels.join()).toMatch(/^("8","h"|attr\(data-rank\),attr\(data-file\))$/);
  await server.play("e4");
  await board.expectLastMove("e4");
  await board.drag("c7", "c5");
  await board.expectLastMove("c5");
  await board.button("Flip board").click();
  await expect.poll(blackIsBelow).toBe(false);
});

test.describe("when the server refuses", () => {
  test.use({ failsRequests: true });

  test("a dropped piece stays at once, and then returns with the reason", async ({ board, server }) => {
    await server.newGame();
    const { page } = await board.open();
    const heldMove = await holdRequest(page, "**/game/move");
    await page.getByLabel("Chat").fill("Kept");
    await board.drag("e2", "e4");
    const move = await heldMove();
    await board.expectPiece("e4", "wP");
    await move.continue({ postData: '{"move": "e2e5"}' });
    await expect(page.getByRole("alert")).toContainText("the pawn on e2 cannot reach e5");
    await board.expectPiece("e2", "wP");
    await expect(page.getByLabel("Chat")).toHaveValue("Kept");
  });
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, deviceScaleFactor: 3 });

  test("the board is as wide as the screen, and a finger taps, drags and promotes", { tag: "@emulation" }, async ({ board, server }) => {
    await server.newGame({ fen: "8/4P1k1/8/8/8/8/P7/4K3 w - - 0 1" });
    const { page } = await board.open();
    expect((await boxOf(page.getByRole("grid"))).width).toBeGreaterThan(387);
    await expect(board.square("d4")).toHaveCSS("touch-action", "auto");

    const touch = await page.context().newCDPSession(page);
    for (const [type, square] of [["touchStart", "a2"], ["touchMove", "a3"], ["touchMove", "a4"]] as const) {
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [await board.centre(square)] });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await board.expectLastMove("a4");
    await server.play("Kh6");
    await board.expectLastMove("Kh6");
    await board.square("e7").tap();
    await board.square("e8").tap();
    await board.button("Promote to rook").tap();
    await board.expectLastMove("e8=R");
  });
});
