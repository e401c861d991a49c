import { expect, test } from "../fixtures.js";

test("a newcomer plays an easy opponent after one click", async ({ board }) => {
  const { page } = await board.open();
  await expect(page.getByLabel("Black's rung").locator(":checked")).toHaveText("Rung 4, easy");
  await board.button("Start game").click();
  await expect(board.status).toContainText("your move");
  await board.drag("e2", "e4");
  await expect(board.moves.getByRole("button")).toHaveCount(2);
  await expect(board.player("Black")).toContainText("rung 4");
});

test("the form shows what applies to the seats, and sends every option", async ({ board, server }) => {
  const { page } = await board.open();
  await page.getByText("Names, clock").click();
  await expect(page.getByLabel(/Stockfish Eval|White's engine|Pause between/)).toHaveCount(0);
  await page.getByLabel("White", { exact: true }).selectOption("engine");
  await expect(page.getByLabel("Pause between")).toBeVisible();
  await page.getByLabel("White", { exact: true }).selectOption("api-trainee");
  await page.getByLabel("Black", { exact: true }).selectOption("engine");
  await page.getByLabel("Black's engine").selectOption("stockfish");
  await page.getByLabel("Black's level").selectOption("3");
  const fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 9";
  const typed = { "L20 GNU Chess": "-1", "Stockfish Eval": "7", "White's name": "Learner", "Minutes per": "1.5", Increment: "2", Seed: "11", "Start from a FEN": fen };
  for (const [label, text] of Object.entries(typed)) await page.getByLabel(label).fill(text);
  await board.button("Start game").click();
  await expect(board.player("White")).toContainText("Learner");
  expect(await server.call("/api/game")).toMatchObject({
    fen,
    seed: 11,
    players: { white: "api-trainee", black: "engine" },
    engine_names: { black: "stockfish" },
    engine_levels: { black: 3 },
    time_control: { initial: 90, increment: 2 },
    phone_a_friend: { white: { gnuchess: "2/-1", stockfish_eval: "7" } },
  });
});

test.describe("with a bad game pasted", () => {
  test.use({ failsRequests: true });

  test("the form names the move and keeps the text, and a saved file loads", async ({ board }) => {
    const { page } = await board.open();
    await page.getByText("Names, clock").click();
    const text = page.getByLabel("Start from a FEN");
    await text.fill("1. e4 e5 2. Ke3");
    await board.button("Start game").click();
    await expect(page.getByRole("form", { name: "New game" })).toContainText("2. Ke3 is not legal");
    await expect(text).toHaveValue("1. e4 e5 2. Ke3");

    const buffer = Buffer.from('\ufeff[Event "?"]\r\n\r\n1. d4 {solid} d5 (1... f5) *\r\n');
    await page.getByLabel("Or from a file").setInputFiles({ name: "game.pgn", mimeType: "text/plain", buffer });
    await expect(text).toHaveValue(/solid/);
    await board.button("Start game").click();
    await board.expectLastMove("d5");
  });
});
