import { AxeBuilder } from "@axe-core/playwright";
import { type Page, type Route, test as base, expect } from "@playwright/test";
import { Board } from "./board.js";
import { Server } from "./server.js";

interface Fixtures {
  server: Server;
  board: Board;
  /** Whether the test makes requests fail, which the browser itself reports on the console. */
  failsRequests: boolean;
  /** Fails any test in which a page logs an error or a warning, hydration's included. */
  quietConsole: void;
}

export const test = base.extend<Fixtures>({
  failsRequests: [false, { option: true }],
  server: async ({ context }, use) => {
    const server = new Server();
    await server.start();
    await server.call("/api/game/eval-quality", { quality: "off" });
    await use(server);
    // A page that outlived its server would complain of the broken stream.
    await Promise.all(context.pages().map((page) => page.close()));
    await server.remove();
  },
  board: async ({ server, context }, use) => {
    await use(new Board(await context.newPage(), server.viewer));
  },
  quietConsole: [
    async ({ context, failsRequests }, use) => {
      const complaints: string[] = [];
      context.on("weberror", (error) => complaints.push(error.error().message));
      context.on("console", (message) => {
        const expected = failsRequests && message.text().startsWith("Failed to load resource");
        if (["error", "warning"].includes(message.type()) && !expected) complaints.push(message.text());
      });
      await use();
      expect(complaints).toEqual([]);
    },
    { auto: true },
  ],
});

export async function expectAccessible(page: Page): Promise<void> {
  // A page from a file may not fetch its own stylesheet.
  const preload = !page.url().startsWith("file:");
  const { violations } = await new AxeBuilder({ page }).options({ preload }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`)).toEqual([]);
}

/** Keeps the page's next request to `url` waiting, until the test takes it and answers it. */
export async function holdRequest(page: Page, url: string): Promise<() => Promise<Route>> {
  let hold: (route: Route) => void;
  const held = new Promise<Route>((resolve) => (hold = resolve));
  await page.route(url, (route) => hold(route), { times: 1 });
  return () => held;
}

export const REASONS = { tactical_reasoning: "Nothing hangs.", strategic_reasoning: "Take the centre." };

/** 32 moves, which is more than the list has room for. */
export const LONG_GAME = [..."abcdefgh"]
  .flatMap((file, index) => [index % 2 ? "Nc3 Nc6 Nb1 Nb8" : "Nf3 Nf6 Ng1 Ng8", `${file}4 ${file}5`])
  .join(" ")
  .concat(" Ra2 Ra7 Ra3 Ra6 Rb3 Rb6 Rc3 Rc6 Rd3 Rd6 Rh2 Rh7 Rg2 Rg7 Rf2 Rf7");

export { expect };
