// Study is never lost.

import { readFileSync } from "node:fs";
import type { Board } from "../board.js";
import { expect, test } from "../fixtures.js";

const nodes = (board: Board) => board.moves.getByRole("button");

async function load(board: Board, text: string): Promise<void> {
  await board.page.getByLabel("Paste a FEN or a PGN").fill(text);
  await board.button("Load").click();
}

async function exported({ page }: Board): Promise<string> {
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download PGN" }).click();
  return readFileSync(await (await download).path(), "utf8").replaceAll("\n", " ");
}

test("whatever replaces or cuts the tree can be undone, also after a reload or in a new tab", async ({ board, server, context }) => {
  const { state } = await server.newGame({ pgn: "f3 e5 g4 Qh4" });
  const { page } = await board.open(`/analysis?game=${state.id}`);
  await board.button("Delete").click();
  await expect(nodes(board)).toHaveCount(3);
  expect(await exported(board)).not.toMatch(/0-1|checkmate/);
  await page.reload();
  await board.button("Undo").click();
  await expect(nodes(board)).toHaveCount(4);
  expect(await exported(board)).toContain("0-1");
  await board.button("Redo").click();
  await expect(nodes(board)).toHaveCount(3);

  await load(board, "1. d4");
  await page.getByRole("link", { name: "Games" }).click();
  await page.goBack();
  await expect(nodes(board)).toHaveText(["1. d4"]);
  const other = await context.newPage();
  await other.goto(`${server.viewer}/analysis`);
  await other.getByRole("button", { name: "Undo" }).click();
  await expect(other.getByRole("button", { name: "1. d4" }).and(other.locator(".node"))).toBeVisible();
});

test("going back to the game and analysing it again keeps the variations, also after another game", async ({ board, server }) => {
  await server.newGame({ pgn: "f3 e5 g4 Qh4" });
  const { page } = await board.open();
  await page.getByRole("link", { name: "Analyse" }).click();
  await expect(board.link).toHaveText(/^Live/);
  await board.button("Previous move").click();
  await board.type("a6");
  await page.getByLabel("Comment on this move").fill("Mercy");
  await page.goBack();
  await page.getByRole("link", { name: "Analyse" }).click();
  await expect(board.moves).toContainText(/2\.\.\. a6\s*Mercy/);

  const studied = page.url();
  await server.newGame({ pgn: "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7" });
  await board.open();
  await page.getByRole("link", { name: "Analyse" }).click();
  await expect(board.link).toHaveText(/^Live/);
  await page.goto(studied);
  await expect(board.moves).toContainText(/2\.\.\. a6\s*Mercy/);
});

test("the comments, marks, arrows and null moves of a pasted game are shown and exported", async ({ board }) => {
  const { page } = await board.open("/analysis");
  await load(board, "1. e4 {[%csl Rd5][%cal Gg1f3]} e5 $14 ; as ever\n2. Bc4+- ({Or first} 2. Qh5 Z0 3. Qxe5+) Nc6=+ *");
  await expect(nodes(board)).toHaveText(["1. e4", "1... e5 ⩲", "2. Bc4 +−", "2. Qh5", "--", "3. Qxe5+", "2... Nc6 ⩱"]);
  await expect(board.moves).toContainText(/as ever.*Or first/s);
  await board.button("1. e4").click();
  await expect(page.locator(".arrow.drawn.green")).toHaveAttribute("data-arrow", "g1f3");
  await expect(page.locator(".ring.drawn.red")).toBeAttached();
  await board.button("--").click();
  await expect(page.getByRole("region", { name: "Stockfish's lines" })).toContainText("3. Qxe5+");
  expect(await exported(board)).toContain("{[%csl Rd5][%cal Gg1f3]} 1... e5 $14 {as ever} 2. Bc4 $18 ( {Or first} 2. Qh5 -- 3. Qxe5+ ) 2... Nc6 $15 *");

  await load(board, '[FEN "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1"]\n\n1. O-O *');
  await expect(nodes(board)).toHaveText(["1. O-O"]);
});

for (const [what, before, after] of [
  ["en passant and the move number", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 31", "4k3/8/8/3pP3/8/P7/8/4K3 w - d6 0 31"],
  ["an inner rook's castling", "4k3/8/8/8/8/8/8/1K3R1R w F - 7 20", "4k3/8/8/8/8/P7/8/1K3R1R w F - 7 20"],
]) {
  test(`the editor keeps ${what}, and its draft over a reload`, async ({ board }) => {
    const { page } = await board.open("/analysis");
    await load(board, before);
    await board.button("Edit position").click();
    await board.button("white pawn").click();
    await page.locator(".editor [data-square=a3]").click();
    await page.reload();
    await board.button("Analyse this position").click();
    expect(await exported(board)).toContain(after);
  });
}

test("a player's answer outlasts a reload", async ({ board }) => {
  const { page } = await board.open("/analysis");
  await board.button("Ask").click();
  await expect(board.button("Play it on the board")).toBeVisible();
  await page.reload();
  await expect(board.button("Play it on the board")).toBeVisible();
});
