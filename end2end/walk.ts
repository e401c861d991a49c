import { expect } from "@playwright/test";
import type { Board } from "./board.js";
import { LONG_GAME, REASONS } from "./fixtures.js";
import type { Answer, Server } from "./server.js";

export interface Terms {
  seats: ("web-user" | "centaur")[];
  private: boolean;
}

interface Step {
  name: string;
  /** Its share of the draw; false where it cannot be taken. */
  weight: number | false;
  take: () => Promise<unknown>;
}

const step = (name: string, weight: number | false, take: () => Promise<unknown>): Step => ({ name, weight, take });

/** Numbers from 0 to 1, by a linear congruential generator. */
export function seeded(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** A person at White's side of a page, and agents on the API, who act at random and keep their own record. */
export class Walk {
  /** The moves that were meant, in UCI. */
  moves: string[] = [];
  premove?: string;
  selected?: string;
  chat = "";
  /** The page's address, with its seat. */
  address = "/";
  api = "/api/game";
  private tokens: Record<string, string> = {};
  private games = 0;
  /** The sides that have offered a draw since they last moved. */
  private readonly offered = new Set<string>();
  /** What the person could have played last time, which is where premoves come from. */
  private lastChoices: string[] = [];

  constructor(
    private readonly board: Board,
    private readonly server: Server,
    private readonly terms: Terms,
    private readonly random: () => number,
  ) {}

  /** Takes one step, and names it. */
  async step(): Promise<string> {
    const state = await this.state();
    const all = state.game_over ? this.afterTheEnd() : [...(await this.moving(state)), ...this.bargaining(state)];
    const steps = [...all, step("a dropped connection", 1.5, () => this.dropConnection(state))].filter((step) => step.weight);
    let mark = this.random() * steps.reduce((sum, step) => sum + Number(step.weight), 0);
    const chosen = steps.find((step) => (mark -= Number(step.weight)) < 0) ?? steps[0];
    await chosen.take();
    if ((await this.state()).game_over) this.dropAll();
    return chosen.name;
  }

  /** Every second game takes up a long one. */
  async newGame(): Promise<void> {
    const { seats } = this.terms;
    const options = { white: seats[(this.games >> 1) % seats.length], black: "api-user", pgn: this.games++ % 2 ? "" : LONG_GAME };
    if (this.terms.private) {
      const { id, tokens } = await this.server.call("/api/games", { ...options, private: true });
      [this.api, this.tokens] = [`/api/games/${id}`, tokens];
      this.address = `/games/${id}#seat=${tokens.white_person ?? tokens.white}`;
      await this.board.open(this.address);
    } else {
      await this.server.newGame(options);
    }
    this.begin(options.pgn ? await this.server.moves(this.api) : []);
  }

  private afterTheEnd(): Step[] {
    const startHere = async () => {
      await this.press("Start game", { game_over: false });
      this.begin([]);
    };
    return [step("a new game", 5, () => this.newGame()), step("a new game", !this.terms.private && 5, startHere)];
  }

  private async moving(state: Answer): Promise<Step[]> {
    const { board } = this;
    const [legal, ours] = [await this.server.legalMoves(this.api), state.turn === "white"];
    const rows = String(state.board_ascii).split("\n");
    const pieceOn = (square: string) => rows[8 - Number(square[1])][2 * (square.charCodeAt(0) - "a".charCodeAt(0))];
    const premoves = this.lastChoices.filter((move) => move.length === 4 && /[PNBQ]/.test(pieceOn(move)) && !/[A-Z]/.test(pieceOn(move.slice(2))));
    const suggestion = (state.pending_suggestion as Record<string, { uci: string; san: string } | null>).white;
    const isCentaur = (state.players as Record<string, string>).white === "centaur";
    return [
      step("a move", ours && 12, () => this.ownMove(legal)),
      step("their move", !ours && 10, () => this.theirMove(legal)),
      step("a premove", !ours && !this.premove && premoves.length > 0 && 12, async () => {
        this.premove = this.pick(premoves);
        await board.click(this.premove.slice(0, 2), this.premove.slice(2));
      }),
      step("a selection", ours && !this.selected && 1.5, () => board.click((this.selected = this.pick(legal).slice(0, 2)))),
      step("chat", ours && 1.5, () => board.page.getByLabel("Chat").fill((this.chat = "Hello"))),
      step("a look back", this.moves.length > 0 && 1, async () => {
        await board.button("First position").click();
        await board.button("Back to live").click();
        this.letGo();
      }),
      step("a suggestion", ours && isCentaur && 12, () =>
        this.server.call(`${this.api}/suggest`, { move: this.pick(legal), ...REASONS }, this.tokens.white),
      ),
      step("an accepted suggestion", !!suggestion && 12, async () => {
        await board.button(`Accept suggestion: ${suggestion?.san}`).click();
        this.lastChoices = legal;
        this.record(suggestion?.uci ?? "");
      }),
    ];
  }

  private bargaining({ undo_request: undo, draw_offer: offer }: Answer): Step[] {
    const mayUndo = this.moves.length > 1 && !undo;
    const mayOffer = (side: string) => !offer && !this.offered.has(side);
    const offerBy = (side: string, send: () => Promise<unknown>) => () => send().then(() => this.offered.add(side));
    // Such a step is likelier while a premove waits, since that is when it can do harm.
    const upset = this.premove ? 2.5 : 0.3;
    return [
      step("a request to undo", mayUndo && 1.5, () => this.press("Undo", { undo_request: "white" }).then(() => this.letGo())),
      step("their request to undo", mayUndo && 1 + upset, () => this.asBlack("undo")),
      step("an undo", undo === "white" && 12, () => this.asBlack("undo").then(() => this.takeBack("white"))),
      step("an undo", undo === "black" && 12, () => this.press("Allow undo", { undo_request: null }).then(() => this.takeBack("black"))),
      step("an offer", mayOffer("white") && 1.5, offerBy("white", () => this.press("Offer draw", { draw_offer: "white" }).then(() => this.letGo()))),
      step("their offer", mayOffer("black") && 1.5, offerBy("black", () => this.asBlack("draw", { action: "offer" }))),
      step("a refusal", offer === "white" && 8, () => this.asBlack("draw", { action: "decline" })),
      step("a refusal", offer === "black" && 8, () => this.press("Decline", { draw_offer: null })),
      step("an agreed draw", offer === "black" && 2, () => this.press("Accept draw", { status: "draw_agreed" })),
      step("a resignation", 0.6, () => this.board.confirm("Resign").then(() => this.until({ winner: "black" }))),
      step("a resignation", upset, () => this.asBlack("resign")),
      step("a new game", upset, () => this.newGame()),
    ];
  }

  private async dropConnection(state: Answer): Promise<void> {
    await this.server.stop();
    await expect(this.board.link).toHaveText("Offline");
    await this.server.start();
    if (!state.game_over && state.turn === "black") await this.theirMove(await this.server.legalMoves(this.api));
    await expect(this.board.link).toHaveText("Live");
  }

  private async ownMove(legal: string[]): Promise<void> {
    const move = this.pick(legal);
    const [from, to, way] = [move.slice(0, 2), move.slice(2), this.random()];
    if (move.length > 4 || way < 0.3 || this.selected) await this.board.type(move);
    else if (way < 0.6) await this.board.drag(from, to);
    else await this.board.click(from, to);
    this.lastChoices = legal;
    this.record(move);
  }

  private async theirMove(legal: string[]): Promise<void> {
    const move = this.pick(legal);
    // A copy of the game tells whether the premove will be legal, since the page will play it at once.
    const copy = this.premove && (await this.server.call("/api/games", { black: "api-user", pgn: [...this.moves, move].join(" ") }));
    const reply = copy && (await this.server.legalMoves(`/api/games/${copy.id}`)).find((reply) => reply === this.premove);
    await this.server.call(`${this.api}/move`, { move, chat: this.random() < 0.3 ? "Your turn" : "" }, this.tokens.black);
    this.record(move);
    if (reply) this.record(reply);
  }

  private record(move: string): void {
    this.offered.delete(this.moves.length % 2 ? "black" : "white");
    this.moves.push(move);
    this.dropAll();
  }

  private takeBack(asker: string): void {
    const movedLast = this.moves.length % 2 ? "white" : "black";
    this.moves.length -= asker === movedLast ? 1 : 2;
    this.lastChoices = [];
    this.dropAll();
  }

  private begin(moves: string[]): void {
    [this.moves, this.lastChoices] = [moves, []];
    this.offered.clear();
    this.dropAll();
  }

  private letGo(): void {
    this.premove = this.selected = undefined;
  }

  private dropAll(): void {
    this.letGo();
    this.chat = "";
  }

  private state(): Promise<Answer> {
    return this.server.call(this.api, undefined, this.tokens.white);
  }

  private asBlack(action: string, body: object = {}): Promise<Answer> {
    return this.server.call(`${this.api}/${action}`, { player: "black", ...body }, this.tokens.black);
  }

  private async press(button: string, result: Record<string, unknown>): Promise<void> {
    await this.board.button(button).click();
    await this.until(result);
  }

  private async until(fields: Record<string, unknown>): Promise<void> {
    await expect.poll(async () => ({ draw_offer: null, undo_request: null, ...(await this.state()) })).toMatchObject(fields);
  }

  private pick<T>(choices: T[]): T {
    return choices[Math.floor(this.random() * choices.length)];
  }
}
