import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

const BINARY = resolve(import.meta.dirname, "..", process.env.CARGO_TARGET_DIR ?? "target", "debug/computer-chess");

/** The parts of the API's answers that the tests read. */
export interface Answer {
  id: string;
  fen: string;
  status: string;
  state: Answer;
  last_move: { san: string; ply: number } | null;
  tokens: Record<string, string>;
  [field: string]: unknown;
}

/** The real binary, on free ports and with a data folder of its own. */
export class Server {
  api = "http://127.0.0.1:0";
  viewer = "http://127.0.0.1:0";
  private readonly folder = mkdtempSync(join(tmpdir(), "computer-chess-"));
  private child?: ChildProcess;

  /** After a stop, it comes back on the same ports. */
  async start(...more: string[]): Promise<void> {
    const [apiPort, viewerPort] = [this.api, this.viewer].map((url) => new URL(url).port);
    const flags = ["--api-port", apiPort, "--viewer-port", viewerPort, "--data-dir", this.folder, "--maia-dir", this.folder, ...more];
    const child = spawn(BINARY, flags, { env: { PATH: process.env.PATH, CHESS_KEYS: "env", GEMINI_MOCK: "1" }, stdio: ["ignore", "pipe", "ignore"] });
    this.child = child;
    const origins: string[] = [];
    for await (const line of createInterface(child.stdout)) {
      if (origins.push(new URL(line.slice(line.indexOf("http"))).origin) === 2) break;
    }
    if (origins.length < 2) throw new Error(`${BINARY} did not start; run it to see why`);
    [this.api, this.viewer] = origins;
  }

  /** Runs a command on the same data folder. */
  command(...words: string[]): void {
    execFileSync(BINARY, [...words, "--data-dir", this.folder], { env: { PATH: process.env.PATH, CHESS_KEYS: "env" }, stdio: "ignore" });
  }

  async stop(): Promise<void> {
    if (this.child?.kill("SIGKILL")) await once(this.child, "exit");
  }

  /** Leaves every connection open and unanswered, until `thaw`. */
  freeze(): void {
    this.child?.kill("SIGSTOP");
  }

  thaw(): void {
    this.child?.kill("SIGCONT");
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  /** A GET, or with a body a POST. Throws if it is refused. */
  async call(path: string, body?: object, token?: string): Promise<Answer> {
    const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
    const response = await fetch(this.api + path, { method: body ? "POST" : "GET", body: JSON.stringify(body), headers });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return (await response.json()) as Answer;
  }

  /** On the main table; by default a person plays White against an agent. */
  newGame(options: object = {}): Promise<Answer> {
    return this.call("/api/game", { white: "web-user", black: "api-user", ...options });
  }

  /** The moves so far, in UCI. */
  async moves(game = "/api/game"): Promise<string[]> {
    const { moves } = (await this.call(`${game}/moves`)) as unknown as { moves: { uci: string }[] };
    return moves.map((move) => move.uci);
  }

  async legalMoves(game = "/api/game"): Promise<string[]> {
    return String((await this.call(`${game}/legal-moves`)).moves).split(" ").filter(Boolean).sort();
  }

  async play(moves: string, game = "/api/game"): Promise<void> {
    for (const move of moves.split(" ")) await this.call(`${game}/move`, { move });
  }
}
