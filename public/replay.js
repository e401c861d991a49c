// Replays a game of the static site. It is a classic script, since a page opened from a file cannot load a module.

const board = /** @type {HTMLElement} */ (document.querySelector(".replay-board"));
const moves = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".replay-moves button"))];
const accounts = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".replay-account > section"))];
let shown = 0;
let isFlipped = false;

/** @param {string} piece A letter of a FEN, or a space. @param {number} index From a8. @param {string} uci @returns {HTMLElement} */
function square(piece, index, uci) {
  const [file, rank] = [index % 8, 8 - Math.floor(index / 8)];
  const element = document.createElement("div");
  element.classList.toggle("dark", (file + rank) % 2 === 1);
  element.classList.toggle("last", uci.includes(`${"abcdefgh"[file]}${rank}`));
  if (piece !== " ") {
    element.dataset.piece = (piece === piece.toUpperCase() ? "w" : "b") + piece.toUpperCase();
    element.append(Object.assign(new Image(), { src: `../pieces/${element.dataset.piece}.svg`, alt: "" }));
  }
  return element;
}

/** @param {number} ply @returns {void} */
function show(ply) {
  shown = Math.max(0, Math.min(ply, moves.length - 1));
  const { fen = "", uci = "" } = moves[shown].dataset;
  const pieces = fen.split(" ")[0].replaceAll("/", "").replace(/\d/g, (gap) => " ".repeat(Number(gap)));
  const squares = [...pieces].map((piece, index) => square(piece, index, uci));
  board.replaceChildren(...(isFlipped ? squares.reverse() : squares));
  board.ariaLabel = `The board: ${fen}`;
  moves.forEach((move, index) => (move.ariaCurrent = index === shown ? "step" : null));
  accounts.forEach((account, index) => (account.hidden = index !== shown));
  moves[shown].parentElement?.scrollTo({ top: moves[shown].offsetTop - 80 });
}

moves.forEach((move, ply) => move.addEventListener("click", () => show(ply)));
for (const button of document.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => show(shown + Number(button.getAttribute("data-step"))));
}
for (const details of document.querySelectorAll("[data-text]")) {
  const load = () => {
    const frame = document.createElement("iframe");
    frame.title = details.textContent;
    frame.src = details.getAttribute("data-text") ?? "";
    details.append(frame);
  };
  details.addEventListener("toggle", load, { once: true });
}
document.querySelector("[data-flip]")?.addEventListener("click", () => {
  isFlipped = !isFlipped;
  show(shown);
});
document.addEventListener("keydown", (event) => {
  const ply = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: moves.length }[event.key];
  if (ply !== undefined && !event.altKey && !event.metaKey) {
    event.preventDefault();
    show(ply);
  }
});
show(Number(new URLSearchParams(location.hash.slice(1)).get("ply")) || 0);
