import { Board } from "../board.js";
import { expect, holdRequest, test } from "../fixtures.js";

test("twelve tabs load, update and move, and carry on when the leader closes", async ({ board, server, context }) => {
  await server.newGame({ black: "web-user" });
  const side = await server.call("/api/games", { white: "web-user", black: "api-user" });
  const tabs = [await board.open()];
  while (tabs.length < 11) tabs.push(await new Board(await context.newPage(), server.viewer).open());
  const other = await new Board(await context.newPage(), server.viewer).open(`/games/${side.id}`);

  await tabs[10].click("e2", "e4");
  await other.click("d2", "d4");
  for (const tab of tabs) await tab.expectLastMove("e4");
  await other.expectLastMove("d4");

  await tabs.shift()?.page.close();
  await tabs[6].click("e7", "e5");
  await server.play("d5", `/api/games/${side.id}`);
  await other.expectLastMove("d5");
  for (const tab of tabs) {
    await tab.expectLastMove("e5");
    await expect(tab.link).toHaveText("Live");
  }
});

test("without Web Locks a hidden tab lets go of its stream", async ({ board, server }) => {
  await server.newGame();
  await board.page.addInitScript(`
    delete Navigator.prototype.locks;
    window.streams = [];
    window.EventSource = class extends EventSource { constructor(url) { super(url); streams.push(this); } };
  `);
  const { page } = await board.open();
  const setHidden = (hidden: boolean) =>
    page.evaluate(`
      Object.defineProperty(document, "hidden", { value: ${hidden}, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      streams.filter((stream) => stream.readyState !== EventSource.CLOSED).length
    `);
  expect(await setHidden(true)).toBe(0);
  await server.play("e4");
  expect(await setHidden(false)).toBe(1);
  await board.expectLastMove("e4");
});

test("without event streams the page polls", async ({ board, server }) => {
  await board.page.addInitScript("delete window.EventSource");
  await board.open();
  await expect(board.link).toHaveText("Live, by polling");
  await server.newGame();
  await expect(board.status).toContainText("your move");
  await board.click("e2", "e4");
  await board.expectLastMove("e4");
});

test.describe("when the server goes away", () => {
  test.use({ failsRequests: true });

  test("the page says so, and picks the game up when it is back", async ({ board, server }) => {
    await server.newGame();
    await board.open();
    await server.stop();
    await expect(board.link).toHaveText("Offline");
    await server.start();
    await server.play("e4");
    await board.expectLastMove("e4");
    await expect(board.link).toHaveText("Live");
  });

  test("the page reloads itself if it comes back as another build", async ({ board, server }) => {
    const { page } = await board.open();
    const heldStream = await holdRequest(page, "**/stream?*");
    await server.stop();
    await server.start();
    const reloaded = page.waitForEvent("load");
    await (await heldStream()).fulfill({ contentType: "text/event-stream", body: "event: hello\ndata: /pkg/another\n\n" });
    await reloaded;
    await expect(board.link).toHaveText("Live");
  });
});
