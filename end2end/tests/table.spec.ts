// Two people and a watcher share the main table. After each random step, each browser acts only for its own seat.

import { Board } from "../board.js";
import { expect, test } from "../fixtures.js";
import { useModels } from "../model.js";
import { seeded } from "../walk.js";

const STEPS = 70;
type Side = "White" | "Black";
const other = (side: Side): Side => (side === "White" ? "Black" : "White");

for (const venue of ["the main table", "private games"]) {
  test(`${STEPS} random steps of two people, a watcher and named models, at ${venue}`, async ({ board, server, browser }, info) => {
    test.setTimeout(600_000);
    await useModels(server, info.outputPath("players.toml"), { sloppy: (legal) => legal[0], strong: (legal) => legal.at(-1) ?? "" }, "");
    const random = seeded(Number(process.env.WALK_SEED ?? 5));
    const pick = <T>(choices: T[]): T => choices[Math.floor(random() * choices.length)];
    const [guest, watcher] = [new Board(await browser.newPage(), server.viewer), new Board(await browser.newPage(), server.viewer)];
    const isPrivate = venue === "private games";
    let [hostSide, model, id, offerer]: [Side, string?, string?, Board?] = ["White"];
    const state = () => server.call(`/api/games/${id}`);
    const people = () => (model ? [board] : [board, guest]);
    const sideOf = (person: Board) => (person === board ? hostSide : other(hostSide));
    const awaitNextGame = async () => {
      const latest = async () => ((await server.call("/api/games")) as unknown as { games: { id: string }[] }).games[0].id;
      await expect.poll(latest).not.toBe(id);
      [id, offerer] = [await latest(), undefined];
    };

    const seatPeople = async () => {
      const seats = { white: "web-user", black: "web-user" };
      const { tokens } = await server.call(isPrivate ? "/api/games" : "/api/game", { ...seats, private: isPrivate });
      await awaitNextGame();
      [hostSide, model] = ["White", undefined];
      for (const person of [board, guest]) {
        await person.open(isPrivate ? `/games/${id}#seat=${tokens[sideOf(person).toLowerCase()]}` : "/");
        if (!isPrivate) await person.page.getByLabel("Acting as").selectOption(`Playing ${sideOf(person)}`);
      }
      await watcher.open(isPrivate ? `/games/${id}` : "/");
      if (!isPrivate) await watcher.page.getByLabel("Acting as").selectOption("Watching");
    };
    const seatModel = async () => {
      const { page } = board;
      model = model === "sloppy" ? "strong" : "sloppy";
      await page.getByLabel(hostSide, { exact: true }).selectOption("web-user");
      await page.getByLabel(other(hostSide), { exact: true }).selectOption(model);
      await board.button("Start game").click();
      await awaitNextGame();
    };
    const rematch = async () => {
      const asker = offerer ? people().find((person) => person !== offerer) : pick(people());
      await asker?.button(offerer ? "Accept the rematch" : "Rematch").click();
      if (!model && !offerer) return void (offerer = asker);
      await awaitNextGame();
      hostSide = other(hostSide);
      if (isPrivate) await watcher.button("Go to the rematch").click();
    };
    const move = async () => {
      const turn = async () => (await state()).turn;
      if (model) await expect.poll(turn).toBe(hostSide.toLowerCase());
      const [mover, before] = [(await turn()) === hostSide.toLowerCase() ? board : guest, await server.moves(`/api/games/${id}`)];
      const chosen = pick(await server.legalMoves(`/api/games/${id}`));
      await expect(mover.status).toContainText("your move");
      await mover.type(chosen);
      await expect.poll(async () => (await server.moves(`/api/games/${id}`))[before.length]).toBe(chosen);
    };
    const resign = async () => {
      const loser = pick(people());
      await loser.confirm("Resign");
      await expect.poll(state).toMatchObject({ winner: other(sideOf(loser)).toLowerCase() });
    };
    const reload = async () => void (await pick([board, guest, watcher]).page.reload());

    await seatPeople();
    const taken: string[] = [];
    while (taken.length < STEPS) {
      const steps = (await state()).game_over ? [rematch, rematch, rematch, reload, seatPeople, ...(isPrivate ? [] : [seatModel, seatModel])] : [move, move, resign, resign, reload];
      const step = pick(steps);
      await step();
      taken.push(step.name + (model ? " with a model" : ""));
      const message = `step ${taken.length}, after ${taken.slice(-4).join(", ")}`;
      const now = await state();
      for (const person of people()) {
        await expect(person.link, message).toHaveText(/^Live/);
        await person.expectRole(`Playing ${sideOf(person)}`);
        const ownKing = person.page.locator(".square.own [data-piece$=K]");
        await expect.poll(() => ownKing.evaluateAll((all) => all.map((king) => king.dataset.piece)), message).toEqual(now.game_over ? [] : [`${sideOf(person)[0].toLowerCase()}K`]);
      }
      if (model) expect(now.player_names, message).toEqual({ [hostSide.toLowerCase()]: null, [other(hostSide).toLowerCase()]: model });
      else await watcher.expectRole("Watching");
    }
    await Promise.all([guest.page.close(), watcher.page.close()]);
    const needed = ["move", "resign", "rematch", "reload", ...(isPrivate ? [] : ["seatModel with a model", "rematch with a model"])];
    expect(needed.filter((name) => !taken.includes(name)), "steps that this seed never took").toEqual([]);
  });
}
