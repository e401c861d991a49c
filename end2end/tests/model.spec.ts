import { expect, expectAccessible, test } from "../fixtures.js";
import { useModels } from "../model.js";

test("a person plays a named model, and reads its tries once the game is over", async ({ server, board }, info) => {
  const replies = ["Final answer: Ke3", "I will play <b>e5</b>.", "Nc6"];
  await useModels(server, info.outputPath("players.toml"), { "stand-in": replies }, "A secret plan.");

  const { page } = board;
  await board.open();
  await page.getByLabel("Black", { exact: true }).selectOption("stand-in");
  await page.getByRole("button", { name: "Start game" }).click();
  const panel = page.getByRole("group", { name: "The model's answers" });
  await expect(panel).toContainText("0 tries");
  await board.drag("e2", "e4");
  await expect(panel).toContainText("Black played e5");
  await expect(panel).toContainText("Try 1: refused, illegal");
  await board.drag("g1", "f3");
  await expect(panel).toContainText("3 tries, 1 refused · 3000 tokens in, 300 out · $0.0060");
  await expect(panel).not.toContainText("secret");

  await server.call("/api/game/resign", { player: "white" });
  await expect(panel).toContainText("A secret plan.");
  await page.keyboard.press("ArrowLeft");
  await expect(panel.getByText("I will play <b>e5</b>.")).toBeVisible();
  await panel.getByText("Asked").first().click();
  await expect(panel.getByText("The moves so far: 1. e4")).toBeVisible();
  await expectAccessible(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: info.outputPath("model.png") });
});
