import { Board } from "../board.js";
import { REASONS, expect, expectAccessible, test } from "../fixtures.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("a clock ticks between updates, and its flag ends the game", async ({ board, server }) => {
  await server.newGame({ clock: { initial: 600 } });
  await board.open();
  const clock = board.player("White").getByRole("timer");
  await expect(clock).toHaveText("10:00");
  await server.play("e4 e5");
  await expect(clock).toHaveText(/^9:(5[0-7]|[0-4]\d)$/);
  await expect(board.player("Black").getByRole("timer")).toHaveText("10:00");

  await server.newGame({ clock: { initial: 1 } });
  await server.play("e4 e5");
  await expect(board.status).toContainText("Black wins on time");
  await expect(clock).toHaveText("0:00.0");
});

test("an engine grants an undo and declines an early draw", async ({ board, server }) => {
  await server.newGame({ black: "engine", level: 0 });
  const { page } = await board.open();
  await board.click("e2", "e4");
  await expect(board.moves.getByRole("button")).toHaveCount(2);
  await board.button("Undo").click();
  await board.expectPiece("e2", "wP");
  await board.button("Offer draw").click();
  await expect(page.getByRole("alert")).toHaveText("The draw is declined.");
});

test("a person allows an agent's undo, accepts its draw, and copies the PGN", async ({ board, server }) => {
  await server.newGame({ pgn: "e4 e5" });
  const { page } = await board.open();
  await server.call("/api/game/undo", { player: "black" });
  await board.button("Allow undo").click();
  await board.expectLastMove("e4");
  await server.call("/api/game/draw", { player: "black", action: "offer" });
  await board.button("Accept draw").click();
  await expect(board.status).toContainText("Draw by agreement");
  await board.button("Copy PGN").click();
  await expect(page.getByText("PGN copied.")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/Termination "normal".*1\. e4 1\/2-1\/2/s);
});

test("two engines are paused, stepped and resumed", async ({ board, server }) => {
  await server.newGame({ white: "engine", black: "engine", level: 0, pace_ms: 60_000 });
  await board.open();
  await board.button("Pause").click();
  await expect(board.status).toContainText("paused");
  await board.button("Step").click();
  await expect(board.moves.getByRole("button")).toHaveCount(1);
  await board.button("Resume").click();
  await expect(board.button("Pause")).toBeVisible();
});

test("the games page follows live boards, filters and pages the archive, and replays with the reasoning", async ({ board, server }) => {
  const start = async (options: object) => `/api/games/${(await server.call("/api/games", { black: "api-user", ...options })).id}`;
  const noted = await start({ white_name: "Thinker" });
  await server.call(`${noted}/move`, { move: "e4", chat: "Hello", ...REASONS });
  await server.call(`${noted}/resign`, { player: "black" });
  for (let count = 0; count < 20; count++) await start({ pgn: "f3 e5 g4 Qh4" });
  const live = await start({});

  const { page } = board;
  await page.goto(`${server.viewer}/games`);
  await server.play("d4", live);
  await board.expectPiece("d4", "wP");
  const results = page.getByRole("table").getByRole("link");
  await expect(results).toHaveCount(20);
  await page.getByRole("link", { name: "Older" }).click();
  await expect(results).toHaveText(["1–0 White wins by resignation"]);
  await page.getByLabel("Player").fill("thinker");
  await page.getByLabel("Status").selectOption("checkmate");
  await board.button("Filter").click();
  await expect(page.getByText("No game matches.")).toBeVisible();
  await page.getByLabel("Status").selectOption("resigned");
  await board.button("Filter").click();
  await results.click();
  await expect(board.moves).toHaveText(/e4.*Hello.*Nothing hangs.*Take the centre/);
});

test("a link hands a private seat to a browser, and others only watch", async ({ board, server, browser }) => {
  const { page } = board;
  await board.open("/games");
  await page.getByLabel("Black", { exact: true }).selectOption("centaur");
  await page.getByLabel("Private").check();
  await board.button("Start game").click();
  const link = async (who: string) => new URL(await page.getByLabel(`Link for ${who}`, { exact: true }).inputValue());
  const [white, person] = [await link("White"), await link("Black's person")];
  const agent = await page.getByLabel("Token for Black's agent").inputValue();
  await expectAccessible(page);

  const guest = await new Board(await browser.newPage(), server.viewer).open(white.pathname);
  await guest.click("e2");
  await guest.expectMarked("selected", []);
  await expect(guest.button(/Resign|Abort/)).toHaveCount(0);

  await board.open(white.pathname + white.hash);
  await expect(page).toHaveURL(server.viewer + white.pathname);
  await page.reload();
  await expect(board.status).toContainText("your move");
  await board.click("e2", "e4");
  await guest.expectLastMove("e4");

  await server.call(`/api${white.pathname}/suggest`, { move: "c5", ...REASONS }, agent);
  await guest.open(person.pathname + person.hash);
  await expect(guest.page.getByText("Nothing hangs.")).toBeVisible();
  await expect(page.getByText("Nothing hangs.")).toHaveCount(0);
  await guest.button("Accept suggestion: c5").click();
  await board.expectLastMove("c5");
  await guest.page.close();
});
