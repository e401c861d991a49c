import { expect, expectAccessible, test } from "../fixtures.js";

test.use({ failsRequests: true });

test("a browser gets past the access token once, by the form, and keeps its seat's link", async ({ server, page }) => {
  const { id, tokens } = await server.call("/api/games", { white: "web-user", black: "api-user", private: true });
  await server.stop();
  await server.start("--access-token", "open-sesame");
  await page.goto(`${server.viewer}/games/${id}#seat=${tokens.white}`);
  await expectAccessible(page);
  await page.getByLabel("Access token").fill("guess");
  await page.getByRole("button").click();
  await expect(page.getByRole("alert")).toHaveText("That is not the access token.");
  await page.getByLabel("Access token").fill("open-sesame");
  await page.getByRole("button").click();
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Resign" }).click();
  await page.getByRole("button", { name: "Yes, resign" }).click();
  await expect(page.getByText("Black wins by resignation").first()).toBeVisible();
});

test("a link lets a browser in, and leaves no token in the address", async ({ server, page }) => {
  await server.stop();
  await server.start("--access-token", "open-sesame");
  await page.goto(`${server.viewer}/?access_token=open-sesame`);
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
  expect(page.url()).toBe(`${server.viewer}/`);
});
