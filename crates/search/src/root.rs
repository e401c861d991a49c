//! Iterative deepening over the moves of the root.

use std::cmp::Reverse;

use shakmaty::{Chess, Move, Position};

use crate::{
    Score,
    node::Node,
    score::{INFINITE, is_mate, mated_at},
    tree::Tree,
};

/// Up to this depth nothing is pruned on a guess: every tactic within the horizon is seen.
const FULL_WIDTH_DEPTH: u8 = 4;
const FIRST_WINDOW: i32 = 30;

#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub start: &'a Chess,
    /// Legal moves from `start` to the position to search. Repetitions are seen only through them.
    pub moves: &'a [Move],
    /// How many of the best moves get a score.
    pub top: usize,
    /// The greatest depth to search, in plies. Depth 1 is always finished.
    pub depth: u8,
    pub nodes: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rated {
    pub played: Move,
    /// The move's exact score, never a bound.
    pub score: Score,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    /// The best moves, best first. It is empty if there is no legal move.
    pub best: Vec<Rated>,
    /// The last depth that was finished.
    pub depth: u8,
    pub nodes: u64,
}

impl<'a> Request<'a> {
    pub const DEEPEST: u8 = 64;

    /// A request for the one best move, with no limit.
    pub fn new(start: &'a Chess, moves: &'a [Move]) -> Self {
        Self { start, moves, top: 1, depth: Self::DEEPEST, nodes: u64::MAX }
    }

    /// Searches until a limit is reached or `stop` gives true. `stop` is asked about every thousand nodes.
    pub fn run(self, stop: &dyn Fn() -> bool) -> Report {
        let mut node = Node::new(self.start.clone());
        let mut history = Vec::new();
        for &played in self.moves {
            history.push(node.key);
            node = node.after(played);
        }
        history.push(node.key);

        let unrated = |played| Rated { played, score: Score(-INFINITE) };
        let moves: Vec<_> = node.position.legal_moves().into_iter().map(unrated).collect();
        let top = self.top.max(1).min(moves.len());
        let mut root = Root { tree: Tree::new(history, self.nodes, stop), node, moves, top };

        let mut finished = 0;
        for depth in 1..=self.depth.clamp(1, Self::DEEPEST) {
            root.tree.begin_iteration(depth > 1, depth > FULL_WIDTH_DEPTH);
            if root.moves.is_empty() || root.deepen(depth).is_none() {
                break;
            }
            finished = depth;
            if root.is_solved(depth) {
                break;
            }
        }

        root.moves.truncate(top);
        Report { best: root.moves, depth: finished, nodes: root.tree.nodes }
    }
}

struct Root<'a> {
    tree: Tree<'a>,
    node: Node,
    /// All legal moves. The first `top` have exact scores, and are in order.
    moves: Vec<Rated>,
    top: usize,
}

impl Root<'_> {
    /// Searches the moves to `depth`, and puts the best first. Gives `None` if the search was stopped.
    fn deepen(&mut self, depth: u8) -> Option<()> {
        let mut moves = self.moves.clone();
        for index in 0..moves.len() {
            let Rated { played, score: Score(before) } = moves[index];
            let child = self.node.after(played);
            let score = if index < self.top {
                self.exact_score(&child, depth, before)?
            } else {
                let bar = moves[self.top - 1].score.0;
                if self.search(&child, depth, bar, bar + 1)? <= bar {
                    continue;
                }
                self.search(&child, depth, bar, INFINITE)?
            };
            if index < self.top || score > moves[self.top - 1].score.0 {
                moves[index].score = Score(score);
                let last = index.min(self.top);
                moves[last..=index].rotate_right(1);
                moves[..=last].sort_by_key(|rated| Reverse(rated.score));
                // Once the leaders all have their new scores, the list is good even if the rest is never searched.
                if index + 1 >= self.top {
                    self.moves.clone_from(&moves);
                }
            }
        }
        Some(())
    }

    /// Aspiration: a narrow window around the last score, widened until the new one falls inside.
    fn exact_score(&mut self, child: &Node, depth: u8, mut guess: i32) -> Option<i32> {
        let mut margin = if depth > 2 { FIRST_WINDOW } else { 2 * INFINITE };
        loop {
            let alpha = (guess - margin).max(-INFINITE);
            let beta = (guess + margin).min(INFINITE);
            guess = self.search(child, depth, alpha, beta)?;
            if alpha < guess && guess < beta {
                return Some(guess);
            }
            margin *= 3;
        }
    }

    fn search(&mut self, child: &Node, depth: u8, alpha: i32, beta: i32) -> Option<i32> {
        self.tree.reply(child, i32::from(depth) - 1, 0, alpha, beta)
    }

    /// Whether every leader ends in a mate well inside the horizon, so that searching on would change nothing.
    fn is_solved(&self, depth: u8) -> bool {
        let near = -mated_at(usize::from(depth) / 2);
        self.moves[..self.top].iter().all(|rated| is_mate(rated.score.0) && rated.score.0.abs() >= near)
    }
}
