import { type Locator, type Page, expect } from "@playwright/test";

/** The page of one game, in a player's terms. */
export class Board {
  constructor(
    readonly page: Page,
    private readonly origin: string,
  ) {}

  async open(path = "/"): Promise<this> {
    await this.page.goto(this.origin + path);
    await expect(this.link).toHaveText(/^Live/);
    return this;
  }

  get link(): Locator {
    return this.page.locator("[data-link]");
  }

  get status(): Locator {
    return this.page.locator(".status [role=status]");
  }

  get moves(): Locator {
    return this.page.getByRole("region", { name: "Moves" });
  }

  get role(): Locator {
    return this.page.getByRole("group", { name: "Your role" });
  }

  get notice(): Locator {
    return this.page.locator(".status [role=alert]");
  }

  async expectRole(label: string): Promise<void> {
    const shown = this.role.locator("select:not([hidden]) option:checked, > b:not([hidden])");
    await expect(shown).toHaveText(label);
  }

  /** Presses a button that asks once, and says yes. */
  async confirm(name: string): Promise<void> {
    await this.button(name).click();
    await this.button(/^Yes, /).click();
  }

  async type(move: string): Promise<void> {
    await this.page.getByLabel("Type a move").fill(move);
    await this.page.keyboard.press("Enter");
  }

  player(side: "White" | "Black"): Locator {
    return this.page.getByRole("region", { name: `${side} player` });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  square(name: string): Locator {
    return this.page.locator(`[data-square=${name}]`);
  }

  piece(square: string): Locator {
    return this.square(square).locator("[data-piece]");
  }

  async expectPiece(square: string, code: string): Promise<void> {
    await expect(this.piece(square)).toHaveAttribute("data-piece", code);
  }

  /** Waits until the server has this as its last move, by the page's account. */
  async expectLastMove(san: string): Promise<void> {
    await expect(this.moves.getByRole("button").last()).toHaveText(san);
  }

  /** The squares that carry a mark such as `target` or `last`, in order of their names. */
  async expectMarked(mark: string, squares: string[]): Promise<void> {
    const marked = this.page.locator(`[data-square].${mark}`);
    await expect.poll(() => marked.evaluateAll((all) => all.map((one) => one.dataset.square).sort())).toEqual(squares);
  }

  async centre(square: string): Promise<{ x: number; y: number }> {
    const box = await boxOf(this.square(square));
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  async click(...squares: string[]): Promise<void> {
    for (const square of squares) await this.square(square).click();
  }

  async hover(square: string): Promise<void> {
    const { x, y } = await this.centre(square);
    await this.page.mouse.move(x, y, { steps: 3 });
  }

  async drag(from: string, to: string, button: "left" | "right" = "left"): Promise<void> {
    await this.hover(from);
    await this.page.mouse.down({ button });
    await this.hover(to);
    await this.page.mouse.up({ button });
  }
}

export async function boxOf(element: Locator): Promise<{ x: number; y: number; width: number; height: number }> {
  const box = await element.boundingBox();
  if (!box) throw new Error(`${element} is not on show`);
  return box;
}
