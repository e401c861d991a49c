// After each of many random steps, the live page shows what a fresh one does, and only the moves that were meant are played.

import type { Locator } from "@playwright/test";
import { Board } from "../board.js";
import { expect, test } from "../fixtures.js";
import { type Terms, Walk, seeded } from "../walk.js";

const STEPS = 100;
const NEEDED = ["a move", "a premove", "an undo", "a refusal", "a resignation", "a new game", "a dropped connection"];
const WALKS: [string, Terms, number][] = [
  ["open", { seats: ["web-user"], private: false }, 1],
  ["centaur", { seats: ["centaur"], private: false }, 2],
  ["private", { seats: ["centaur", "web-user"], private: true }, 3],
];

/** Runs in the page. All that follows from the game and the seat. */
function view() {
  const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)].filter((element) => element.checkVisibility());
  const [list, current] = [".moves", ".moves [aria-current]"].map((selector) => document.querySelector(selector)?.getBoundingClientRect());
  return {
    title: document.title,
    pieces: all("[data-piece]").map((piece) => `${piece.dataset.piece}${piece.parentElement?.dataset.square}`).join(" "),
    marks: ["last", "check", "suggested", "own"].map((mark) => all(`.square.${mark}`).map((square) => square.dataset.square).join(" ")),
    arrows: [...document.querySelectorAll("[data-arrow]")].map((arrow) => arrow.getAttribute("data-arrow")),
    texts: all(".player, .panel").map((part) => part.innerText),
    captures: all(".captured").map((pieces) => pieces.ariaLabel),
    choices: all("select").map((select) => (select as HTMLSelectElement).value),
    disabled: all("button:disabled, input:disabled").map((control) => control.ariaLabel ?? control.innerText),
    currentMoveShows: !list || !current || (current.top >= list.top - 1 && current.bottom <= list.bottom + 1),
  };
}

test.use({ failsRequests: true });

for (const [name, terms, seed] of WALKS) {
  test(`${STEPS} random steps through ${name} games`, async ({ board, server, browser, viewport }) => {
    test.setTimeout(900_000);
    // In a browser of its own, or its arrival would renew the live page's stream.
    const elsewhere = await browser.newContext({ viewport });
    const fresh = new Board(await elsewhere.newPage(), server.viewer);
    const walk = new Walk(board, server, terms, seeded(Number(process.env.WALK_SEED ?? seed)));
    await walk.newGame();
    await board.open(walk.address);

    const taken: string[] = [];
    let longest = 0;
    while (taken.length < STEPS) {
      taken.push(await walk.step());
      const message = `step ${taken.length}, after ${taken.slice(-4).join(", ")}`;
      const expectMeantMoves = () => expect.poll(() => server.moves(walk.api), message).toEqual(walk.moves);
      const expectSameView = async () =>
        expect(await board.page.evaluate(view)).toEqual({ ...(await fresh.page.evaluate(view)), currentMoveShows: true });
      await expectMeantMoves();
      await fresh.page.goto("about:blank");
      await fresh.open(walk.address);
      await expect(expectSameView, message).toPass({ intervals: [30, 100], timeout: 20_000 });
      await board.expectMarked("premove", walk.premove ? [walk.premove.slice(0, 2), walk.premove.slice(2)].sort() : []);
      await board.expectMarked("selected", walk.selected ? [walk.selected] : []);
      await expect(board.page.getByLabel("Chat"), message).toHaveValue(walk.chat);
      await expectMeantMoves();
      longest = Math.max(longest, walk.moves.length);
    }
    await elsewhere.close();
    expect(NEEDED.filter((step) => !taken.includes(step)), "steps that this seed never took").toEqual([]);
    expect(longest).toBeGreaterThan(64);
  });
}

test(`${STEPS} random steps on the analysis board, which a reload shows alike`, async ({ board }) => {
  test.setTimeout(600_000);
  const { page } = await board.open("/analysis");
  const random = seeded(Number(process.env.WALK_SEED ?? 4));
  const press = async (control: Locator) => {
    if (await control.isEnabled()) await control.click();
  };
  const any = async (controls: Locator) => controls.nth(Math.floor(random() * (await controls.count())));
  const move = async () => {
    await (await any(page.locator(".square.own"))).click();
    const targets = page.locator(".square.target:not([data-rank='1'], [data-rank='8'])");
    await ((await targets.count()) ? (await any(targets)).click() : page.keyboard.press("Escape"));
  };
  const steps = [
    ...Array<typeof move>(8).fill(move),
    ...["Previous move", "Previous move", "Next move", "End of the line", "Flip board", "Promote", "Delete", "Undo", "Redo"].map((name) => () => press(board.button(name))),
    () => page.getByLabel("Comment on this move").fill(`A thought, ${random()}`),
  ];
  const seen = async () => ({
    ...(await page.evaluate(view)),
    // Stockfish's lines and arrows differ with its depth.
    arrows: [],
    texts: [await board.moves.innerText(), await page.getByLabel("Comment on this move").inputValue(), await board.moves.locator("[aria-current]").allInnerTexts()],
  });
  let variations = 0;
  for (let step = 1; step <= STEPS; step++) {
    await steps[Math.floor(random() * steps.length)]();
    variations = Math.max(variations, await page.locator(".node.aside").count());
    if (step % 4) continue;
    const live = await seen();
    await page.reload();
    await expect.poll(seen, `step ${step}`).toEqual(live);
    await expect(board.link).toHaveText(/^Live/);
  }
  expect(variations).toBeGreaterThan(0);
});
