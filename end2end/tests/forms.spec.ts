// Every control of every form reaches its run or its game, and a refusal stands beside its field.

import type { Locator, Page } from "@playwright/test";
import { expect, expectAccessible, test } from "../fixtures.js";

/** By each control's name: what is entered, and what the run's terms then say. `true` ticks a box. */
const TERMS: Record<string, [string | true, RegExp]> = {
  margin: ["333", /Elo\s+333/],
  start: ["777", /Elo\s+777/],
  games: ["6", /(games|pairing)\s+6/i],
  count: ["3", /Puzzles\s+3/],
  sprt: ["1,9", /elo0 1, elo1 9/],
  budget: ["$8", /dollars\s+8/],
  concurrency: ["2", /at a time\s+2/],
  gauntlet: [true, /meets the others\s+Yes/],
  seed: ["41", /Seed\s+(41|Secret)/],
  book: ["generated", /Openings\s+Eight plies/],
  variant: ["chess960", /Variant\s+Chess960/],
  position: ["17", /position\s+17/],
  max_plies: ["44", /plies\s+44/],
  win_score: ["900", /Win at centipawns\s+900/],
  draw_score: ["11", /within centipawns\s+11/],
  depth: ["3", /depth 3/],
  nodes: ["900", /nodes 900/],
  movetime_ms: ["50", /movetime ms 50/],
  clock: ["90+2", /Clock\s+90\+2/],
  time_margin_ms: ["55", /margin, ms\s+55/],
  deadline: ["66", /per move\s+66/],
  tries: ["7", /Tries per move\s+7/],
  hints: ["4", /hints\s+4/],
  aids: [true, /for an agent\s+Yes/],
};
/** Only engines give the scores that these need, and the others need an agent. */
const FOR_ENGINES = ["win_score", "draw_score"];
const FOR_PLAYERS = /^(kind|text|mistakes_of|dry_run|(more_)?players|(a|b|player)(_model|_options)?)$/;

const namesIn = (form: Locator) => form.locator("[name]").evaluateAll((all) => [...new Set(all.map((one) => one.getAttribute("name") ?? ""))]);

async function enter(form: Locator, name: string, value: string | true): Promise<void> {
  const control = form.locator(`[name="${name}"]`);
  if (value === true) await control.check();
  else if (await control.evaluate((element) => element.localName === "select")) await control.selectOption(value);
  else await control.fill(value);
}

async function unfold(page: Page, title: string): Promise<Locator> {
  const form = page.getByRole("form", { name: title, includeHidden: true });
  await form.evaluate((element) => [element.closest("details"), ...element.querySelectorAll("details")].forEach((fold) => fold?.toggleAttribute("open", true)));
  return form;
}

for (const title of ["Rate a player", "Solve puzzles", "New match", "New tournament"]) {
  test(`every control of "${title}" reaches the run`, async ({ board }) => {
    const { page } = board;
    for (const first of ["agent", "stockfish:0"]) {
      await board.open("/matches");
      const form = await unfold(page, title);
      const names = await namesIn(form);
      const terms = names.filter((name) => !FOR_PLAYERS.test(name) && FOR_ENGINES.includes(name) === (first !== "agent"));
      expect(terms.filter((name) => !TERMS[name]), "controls that this test does not know").toEqual([]);
      for (const name of terms) await enter(form, name, TERMS[name][0]);
      for (const name of names.filter((name) => ["a", "b", "player"].includes(name))) {
        await enter(form, name, name === "b" ? "stockfish:5" : first);
        await enter(form, `${name}_options`, `name=Own-${name}`);
      }
      if (names.includes("players")) {
        await form.getByLabel("stockfish:5").check();
        await enter(form, "more_players", `${first},name=Own-player`);
      }
      await form.locator("button.primary").click();
      const shown = page.locator("section", { has: page.getByRole("heading", { name: "Terms" }) });
      for (const name of terms) await expect(shown, name).toContainText(TERMS[name][1], { useInnerText: true });
      await expect(shown).toContainText(/Own-(a|player)/);
    }
  });
}

test("every control of the start form reaches the game", async ({ board, server }) => {
  const jev = { black_strategy: "balanced", "black_search.depth": "2", "black_search.budget_ms": "700", "black_search.band": "0.3", "black_judge.min_confidence": "0.2" };
  const switches = { "black_judge.search_hints": true, "black_judge.capture_evidence": true, "black_judge.audit_signals": true } as const;
  const weights = Object.fromEntries(["search", "choice", "quality", "safety", "activity", "kingPressure", "kingSafety", "pawnStructure", "endgameTechnique"].map((name) => [`black_weights.${name}`, "0.37"]));
  const hints = { "friend_limits.gnuchess.10": "4", "friend_limits.gnuchess.20": "5", "friend_limits.stockfish.10": "6", "friend_limits.stockfish.20": "7", friend_eval_limit: "8" };
  const games: [Record<string, string | true>, Record<string, unknown>][] = [
    [
      { white: "api-user", black: "jev", ...jev, ...switches, ...weights, ...hints, white_name: "Ada", black_name: "Bo", minutes: "2", increment: "3", seed: "9", chess960: true, position: "5", private: true },
      {
        player_names: { white: "Ada", black: "Bo" },
        time_control: { initial: 120, increment: 3 },
        seed: 9,
        fen: expect.stringMatching(/^qbnnbrkr|^qnbbnrkr/),
        private: true,
        phone_a_friend: { white: { gnuchess: "4/5", stockfish: "6/7", stockfish_eval: "8" } },
        jev: { black: { strategy: "balanced", weights: { quality: 0.37, endgameTechnique: 0.37 }, search: { depth: 2, budget_ms: 700, band: 0.3 }, judge: { min_confidence: 0.2, search_hints: true, capture_evidence: true, audit_signals: true } } },
      },
    ],
    [
      { white: "engine", white_engine: "stockfish", white_level: "2", black: "sparring", black_rung: "1", pace_ms: "0", max_plies: "4", beginning: "1. a3 a6" },
      { engine_names: { white: "stockfish" }, engine_levels: { white: 2 }, rungs: { black: 1 }, status: "adjudicated", fullmove_number: 3 },
    ],
    [{ white: "web-user", black: "other", black_player: "sparring:7" }, { rungs: { black: 7 } }],
  ];
  const [offered, tried] = [new Set<string>(), new Set<string>()];
  for (const [values, expected] of games) {
    const { page } = await board.open("/games");
    await page.evaluate(() => localStorage.clear());
    await board.open("/games");
    for (const [name, value] of Object.entries(values)) {
      await enter(await unfold(page, "New game"), name, value);
      tried.add(name);
    }
    for (const name of await namesIn(page.getByRole("form", { name: "New game" }))) offered.add(name);
    const [answer] = await Promise.all([page.waitForResponse("**/game/start-beside"), board.button("Start game").click()]);
    expect(answer.status()).toBe(200);
    await expect(board.status.or(page.getByText("Send each player"))).toBeVisible();
    const { games: [{ id }] } = (await server.call("/api/games")) as unknown as { games: { id: string }[] };
    await expect.poll(() => server.call(`/api/games/${id}`)).toMatchObject(expected);
  }
  expect([...offered].filter((name) => !tried.has(name)), "controls that this test does not know").toEqual([]);
});

test.describe(() => {
  test.use({ failsRequests: true, viewport: { width: 390, height: 720 } });

  test("a refusal of a run stands beside its field, in view, with all that was typed", async ({ board }) => {
    for (const [title, name, typed, message] of [
      ["New match", "games", "7", /ask for 6 or 8/],
      ["New match", "sprt", "5", /^It takes two numbers, as 0,10$/],
      ["New match", "depth", "deep", /^Must be a whole number/],
      ["New tournament", "more_players", "agent", /has 2 to 32 players/],
      ["Solve puzzles", "text", "nonsense", /^Line 1|no puzzle/],
    ] as const) {
      const { page } = await board.open("/matches");
      const form = await unfold(page, title);
      await enter(form, name, typed);
      await enter(form, "seed", "12");
      await form.locator("button.primary").click();
      const field = form.locator(`[name=${name}]`);
      await expect(field).toHaveAccessibleDescription(message);
      await expect(form.getByRole("alert")).toBeInViewport({ ratio: 0.99 });
      await expect(field).toBeFocused();
      await expect(field).toHaveValue(typed);
      await expect(form.locator("[name=seed]")).toHaveValue("12");
      await expectAccessible(page);
    }
  });

  test("puzzles come from a file, and one that is too large is refused in the form", async ({ board }) => {
    const { page } = await board.open("/matches");
    const form = await unfold(page, "Solve puzzles");
    const choose = (text: string) => form.getByLabel("Or from a file").setInputFiles({ name: "suite.epd", mimeType: "text/plain", buffer: Buffer.from(text) });
    const line = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n";
    await choose(line.repeat(40_000));
    await expect(form.locator("textarea")).toHaveJSProperty("validationMessage", "This is more than a form can send: about 4,000 puzzles. The puzzles command takes a file of any size.");
    await choose(line);
    await expect(form.locator("textarea")).toHaveValue(line);
    await form.getByLabel("Solver").selectOption("stockfish:20");
    await board.button("Start puzzles").click();
    await expect(page.getByRole("region", { name: "Result" })).toContainText("finished: 1 of 1 puzzles");
  });

  test("the start form asks for a model's name, and says beside it why it cannot play", async ({ board }) => {
    const { page } = await board.open();
    await expect(board.button("Start game")).toBeInViewport({ ratio: 0.99 });
    await page.getByLabel("Black", { exact: true }).selectOption("Language model");
    await board.button("Start game").click();
    await expect(page.getByLabel("Black's model")).toHaveAccessibleDescription("Say who is to play");
    await page.getByLabel("Black's model").fill("openai/gpt-5");
    await board.button("Start game").click();
    await expect(page.getByRole("form").getByRole("alert")).toContainText("OPENAI_API_KEY");
  });
});
