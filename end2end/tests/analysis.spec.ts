import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import type { Board } from "../board.js";
import { expect, expectAccessible, test } from "../fixtures.js";
import { useModels } from "../model.js";

const NESTED = `[White "Zoë"] [Black "A \\"B\\""] [Result "1-0"]
{Before all.} 1. e4 $1 {Best by test.} e5 (1... c5 {Sicilian} 2. Nf3 (2. c3 d5 (2... Nf6!? {Deep; <b>so</b> deep} 3. e5) 3. exd5) 2... d6)
(1... e6) 2. Nf3 {[%clk 0:01:00]} Nc6?! 1-0`;

/** The tags, and each move with its depth, glyphs and comments. */
const AS_PYTHON_READS_IT = `
import sys, chess.pgn
game = chess.pgn.read_game(sys.stdin)
def walk(node): return [node.move and node.move.uci(), sorted(node.nags), node.comment.split(), [walk(child) for child in node.variations]]
print(game.errors, [game.headers[tag] for tag in ("White", "Black", "Result")], walk(game))`;

const nodes = (board: Board) => board.moves.getByRole("button");
const lines = (board: Board) => board.page.getByRole("region", { name: "Stockfish's lines" });

async function load(board: Board, text: string): Promise<void> {
  await board.page.getByLabel("Paste a FEN or a PGN").fill(text);
  await board.button("Load").click();
}

for (const [means, width, height] of [["mouse", 1366, 768], ["keyboard", 1366, 768], ["a phone", 390, 720]] as const) {
  test(`from a model's lost game to its blunder, the refutation and another model's answer, by ${means}`, async ({ board, server }, info) => {
    const replies = { "stand-in": ["e5", "Nc6", "Nf6"], "other-stand-in": ["Final answer: g6"] };
    await useModels(server, info.outputPath("players.toml"), replies, "I go after the queen.");
    await server.newGame({ white: "api-user", black: undefined, black_player: "stand-in" });
    for (const [index, move] of ["e4", "Bc4", "Qh5", "Qxf7"].entries()) {
      await expect.poll(() => server.moves()).toHaveLength(index * 2);
      await server.play(move);
    }
    const { page } = board;
    await page.setViewportSize({ width, height });
    const reach = async (control: Locator) => {
      await expect(control).toBeVisible();
      for (let presses = 0; presses < 80 && !(await control.evaluate((element) => element.matches(":focus"))); presses++) await page.keyboard.press("Tab");
      await expect(control).toBeFocused();
    };
    const use = (control: Locator) => (means === "keyboard" ? reach(control).then(() => page.keyboard.press("Enter")) : control.click());
    const look = async (name: string) => {
      await expectAccessible(page);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: info.outputPath(`${name}.png`), fullPage: true });
    };

    await board.open();
    await use(board.button("Review with Stockfish"));
    await expect(board.button("Next mistake")).toBeVisible();
    await (means === "keyboard" ? page.keyboard.press("m") : use(board.button("Next mistake")));
    await board.expectPiece("f6", "bN");
    await expect(page.getByRole("img", { name: /^Evaluation(?! graph)/ })).toHaveText(/M1/);
    await expect(page.getByRole("group", { name: "Stockfish's verdict" })).toContainText("4. Qxf7#");
    await expect(page.locator(".arrow.better")).toHaveAttribute("data-arrow", /g7g6|d8e7|d8f6/);
    await expect(page.getByRole("group", { name: "The model's answers" })).toContainText("I go after the queen.");
    await look("blunder");

    await use(page.getByRole("link", { name: "Analyse" }));
    await expect(lines(board).getByRole("button").first()).toContainText("4. Qxf7#");
    await expect(page.locator(".arrow.best")).toHaveAttribute("data-arrow", "h5f7");
    await use(board.button("Previous move"));
    const player = page.getByLabel("Player", { exact: true });
    await (means === "keyboard" ? reach(player).then(() => page.keyboard.type("other")) : player.selectOption("other-stand-in"));
    await use(board.button("Ask"));
    await expect(page.locator(".opinion")).toContainText(/g6.*\$0\.0020/s);
    await expect(page.locator(".opinion")).toContainText("I go after the queen.");
    await look("asked");
    await use(board.button("Play it on the board"));
    await board.expectPiece("g6", "bP");
  });
}

test("a tree survives import, a reload and export, as python-chess reads it", async ({ board }) => {
  const { page } = await board.open("/analysis");
  const pgn = NESTED.replaceAll("] [", "]\n[").replace("]\n{", "]\n\n{");
  await load(board, pgn);
  await board.button("(2... Nf6!?").click();
  await load(board, "1. e4 e5 2. Ke3");
  await expect(page.getByRole("form", { name: "Import and export" })).toContainText("Ke3");
  await page.reload();
  await board.expectPiece("f6", "bN");
  await expect(page.getByLabel("Comment on this move")).toHaveValue("Deep; <b>so</b> deep");
  await expect(page.locator(".opening")).toContainText("Sicilian Defense: Alapin");

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download PGN" }).click();
  const read = (input: string) => execFileSync("python3", ["-c", AS_PYTHON_READS_IT], { input }).toString();
  expect(read(pgn)).toMatch(/^\[\].*e4e5/);
  expect(read(readFileSync(await (await download).path(), "utf8"))).toBe(read(pgn));
});

test("variations are played, promoted and deleted, and a game starts from one", async ({ board }) => {
  const { page } = await board.open("/analysis");
  await board.drag("e2", "e4");
  await board.drag("e7", "e5");
  await page.keyboard.press("ArrowLeft");
  await board.type("c5");
  await expect(nodes(board)).toHaveText(["1. e4", "e5", "1... c5"]);
  await board.button("Promote").click();
  await expect(nodes(board)).toHaveText(["1. e4", "c5", "1... e5"]);
  await board.button("Delete").click();
  await expect(nodes(board)).toHaveText(["1. e4", "e5"]);

  await expect(lines(board).getByRole("button")).toHaveText([/1\.\.\. /, /1\.\.\. /, /1\.\.\. /]);
  await lines(board).getByRole("button").last().click();
  await expect(nodes(board).nth(3)).toBeVisible();
  await board.button("Play from here").click();
  await expect(page).toHaveURL(/\/games\//);
  await board.expectPiece("e4", "wP");
});

test("a person tries again until the better move is found", async ({ board, server }) => {
  await server.newGame({ pgn: "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7" });
  const { page } = await board.open();
  await board.button("Review with Stockfish").click();
  await board.button("Next mistake").click();
  await page.getByRole("link", { name: "Try again" }).click();
  const task = page.locator(".exercise");
  await expect(task).toContainText("3... Nf6 was played. Find a better move.");
  await expect(board.link).toHaveText(/^Live/);
  await expect(board.moves).toBeHidden();
  await expect(page.locator(".marks [data-arrow]")).toHaveCount(0);
  await board.drag("a7", "a6");
  await expect(task).toContainText("a6 runs into mate in 1");
  await expectAccessible(page);
  await board.button("Try again").click();
  await board.drag("g7", "g6");
  await expect(board.moves).toBeVisible();
  await page.getByRole("link", { name: "Back to the game" }).click();
  await expect(page).toHaveURL(/\/games\//);
});

test("the editor says why a position cannot occur", async ({ board }, info) => {
  const { page } = await board.open("/analysis");
  await board.button("Edit position").click();
  const [editor, finish] = [page.locator(".editor"), board.button("Analyse this position")];
  const square = (name: string) => editor.locator(`[data-square=${name}]`);
  await board.button("Clear board").click();
  await expect(editor.getByRole("status")).toContainText("cannot occur");
  await board.button("white king").click();
  await square("e1").click();
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("R");
  await board.button("black king").click();
  await square("e8").click();
  await expect(editor.getByRole("status")).toContainText("check");
  await expect(finish).toBeDisabled();
  await page.getByLabel("Black to move").check();
  await page.getByLabel("White O-O", { exact: true }).check();
  await expect(editor.getByRole("status")).toContainText("castling right");
  await expectAccessible(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: info.outputPath("editor.png") });
  await page.getByLabel("White O-O", { exact: true }).uncheck();
  await finish.click();
  await board.type("Kd8");
  await expect(nodes(board)).toHaveText(["1... Kd8"]);
});

test("a move, a capture, a check, low time and the end each sound differently, until sounds are switched off", async ({ board, server }) => {
  const { page } = board;
  const pitches: number[] = [];
  await page.exposeFunction("heard", (pitch: number) => pitches.push(pitch));
  await page.addInitScript(`{
    const set = AudioParam.prototype.setValueAtTime;
    AudioParam.prototype.setValueAtTime = function (value, at) { if (value > 1) heard(value); return set.call(this, value, at); };
  }`);
  const sounds = new Set<string>();
  const hear = async (action: () => Promise<unknown>) => {
    await action();
    await expect.poll(() => pitches.length).toBeGreaterThan(0);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    sounds.add(pitches.splice(0).join());
  };
  await server.newGame({ black: "web-user", pgn: "e4" });
  await board.open();
  for (const [from, to] of [["d7", "d5"], ["e4", "d5"]]) await hear(() => board.drag(from, to).then(() => expect(board.piece(from)).toHaveCount(0)));
  await hear(() => server.play("e5"));
  await hear(() => server.play("Bb5"));
  await hear(() => server.call("/api/game/resign", { player: "black" }));
  await server.newGame({ pgn: "e4 e5", clock: { initial: 22 } });
  await server.play("Nf3 Nc6");
  await expect.poll(() => pitches).toContain(988);
  expect(sounds.size).toBe(4);

  await server.newGame();
  await board.open("/analysis");
  await page.getByLabel("Sounds").uncheck();
  await page.reload();
  await expect(board.link).toHaveText(/^Live/);
  pitches.length = 0;
  await board.drag("e2", "e4");
  await expect(nodes(board)).toHaveText(["1. e4"]);
  expect(pitches).toEqual([]);
});
