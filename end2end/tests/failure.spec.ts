// Failure looks like failure.

import { expect, holdRequest, test } from "../fixtures.js";

test.use({ failsRequests: true });

test("an invitation whose request fails says so, and is tried again", async ({ board, server }) => {
  const { id, tokens } = await server.call("/api/games", { white: "web-user", black: "api-user", private: true });
  await board.page.route("**/state?*", (route) => route.abort());
  const { page } = await board.open(`/games/${id}#seat=${tokens.white}`);
  await expect(page.getByText("your link is not checked yet")).toBeVisible();
  await page.unrouteAll();
  await board.expectRole("Playing White");
  await expect(page.getByText("your link is not checked yet")).toBeHidden();
});

test("a move whose request hangs is sent again, and played once", async ({ board, server }) => {
  await server.newGame();
  const { page } = await board.open();
  const heldMove = await holdRequest(page, "**/game/move");
  await board.click("e2", "e4");
  await heldMove();
  await expect(board.status).toContainText("sending the move");
  await board.expectLastMove("e4");
  expect(await server.moves()).toEqual(["e2e4"]);
});

test("a move that never arrives goes back, and takes the premove after it along", async ({ board, server }) => {
  await server.newGame();
  const { page } = await board.open();
  await page.route("**/game/move", () => {});
  await board.click("e2", "e4", "d2", "d4");
  await board.expectMarked("premove", ["d2", "d4"]);
  await expect(board.notice).toHaveText("The server did not answer.");
  await board.expectPiece("e2", "wP");
  await board.expectPiece("d2", "wP");
  await board.expectMarked("premove", []);
});

for (const [how, fail, recover] of [["stopped", "stop", "start"], ["frozen", "freeze", "thaw"]] as const) {
  test(`with the server ${how}, the page says Offline and its clock stands still`, async ({ board, server }) => {
    await server.newGame({ clock: { initial: 600 } });
    await server.play("e4 e5");
    await board.page.clock.install();
    const { page } = await board.open();
    await server[fail]();
    await expect(board.link).toHaveText("Offline", { timeout: 30_000 });
    const clock = board.player("White").getByRole("timer");
    const stoppedAt = await clock.innerText();
    await page.clock.fastForward(2500);
    expect(await clock.innerText()).toBe(stoppedAt);
    await server[recover]();
    await expect(board.link).toHaveText("Live");
    await expect(clock).not.toHaveText(stoppedAt);
  });
}

test("the games page says Offline too", async ({ board, server }) => {
  await board.open("/games");
  await server.stop();
  await expect(board.link).toHaveText("Offline");
  await server.start();
  await expect(board.link).toHaveText("Live");
});

test("one of Jev's moves that is opened offline fills in afterwards", async ({ board, server }) => {
  await server.newGame({ black: "jev" });
  await server.play("Nf3 Nc3");
  const { page } = await board.open();
  const heading = page.getByRole("complementary", { name: "Jev's judgement" }).getByRole("heading", { level: 2 });
  await expect(heading).toBeVisible();
  await server.stop();
  const earlier = board.moves.getByRole("button").nth(1);
  await earlier.click();
  await expect(page.getByRole("complementary", { name: "Jev's judgement" })).toContainText("The server did not answer");
  await server.start();
  await expect(heading).toContainText(`Black played ${await earlier.innerText()}`);
});

test("a preset, a weight or a quality that was not saved goes back", async ({ board, server }) => {
  await server.newGame({ black: "jev", strategy: "tactical" });
  const { page } = await board.open();
  await page.route(/game\/(strategy|eval-quality)/, (route) => route.abort());
  await page.getByText("Black's strategy").click();
  await page.getByRole("slider", { name: "Search" }).fill("0.1");
  await expect(board.notice).toHaveText("The server did not answer.");
  await expect(page.getByRole("slider", { name: "Search" })).toHaveValue("0.6");
  await page.getByLabel("Black's preset").selectOption("attacking");
  await expect(page.getByLabel("Black's preset")).toHaveValue("tactical");
  await board.button("Settings").click();
  await page.getByRole("radio", { name: /^Deep/ }).click();
  await expect(page.getByRole("radio", { name: /^Off/ })).toBeChecked();
});

test("a start that gets no answer says so, and is not sent twice", async ({ board }) => {
  const { page } = await board.open();
  let sent = 0;
  await page.route("**/game/start", () => void sent++);
  await board.button("Start game").click();
  await expect(page.getByRole("form")).toContainText("The server did not answer");
  await expect(board.button("Start game")).toBeEnabled();
  expect(sent).toBe(1);
});
