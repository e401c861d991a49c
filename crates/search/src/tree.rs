//! The search below the root: principal variation search, then quiescence. `None` means that it was stopped.

use shakmaty::{Chess, Move, Position, zobrist::Zobrist64};

use crate::{
    eval::{evaluate, evaluate_within},
    exchange::booty,
    forcing::{self, Checks},
    node::Node,
    order::{Experience, MoveStack, is_quiet, loses_material, victim_first},
    score::{DRAW, INFINITE, MAX_PLY, is_mate, mated_at},
    table::{Bound, Table},
};

const NODES_BETWEEN_POLLS: u64 = 1024;
/// How much a capture may change the evaluation beyond the piece that it takes.
const CAPTURE_MARGIN: i32 = 200;

pub struct Tree<'a> {
    pub nodes: u64,
    node_limit: u64,
    stop: &'a dyn Fn() -> bool,
    stoppable: bool,
    selective: bool,
    /// The positions of the game and then of the current line. `None` stands for a null move.
    line: Vec<Option<Zobrist64>>,
    table: Table,
    experience: Experience,
    moves: MoveStack,
}

/// One node's part in the search.
#[derive(Clone, Copy)]
struct NodeFrame {
    depth: i32,
    ply: usize,
    alpha: i32,
    beta: i32,
    /// The static evaluation, where it may be trusted to prune: not in check, and off the principal variation.
    estimate: Option<i32>,
}

impl<'a> Tree<'a> {
    pub fn new(history: Vec<Zobrist64>, node_limit: u64, stop: &'a dyn Fn() -> bool) -> Self {
        Self {
            nodes: 0,
            node_limit,
            stop,
            stoppable: false,
            selective: false,
            line: history.into_iter().map(Some).collect(),
            table: Table::new(),
            experience: Experience::new(),
            moves: MoveStack::default(),
        }
    }

    pub fn begin_iteration(&mut self, stoppable: bool, selective: bool) {
        self.stoppable = stoppable;
        self.selective = selective;
        self.table.make_room(2 * self.nodes);
    }

    /// The score of the move that led from `ply` to `child`, for the side that made it.
    pub fn reply(&mut self, child: &Node, depth: i32, ply: usize, alpha: i32, beta: i32) -> Option<i32> {
        if self.is_drawn(child, ply + 1) {
            return self.count_node().map(|()| DRAW);
        }
        self.line.push(Some(child.key));
        let score = self.search(child, depth, ply + 1, -beta, -alpha);
        self.line.pop();
        Some(-score?)
    }

    fn count_node(&mut self) -> Option<()> {
        let must_stop = || {
            self.nodes >= self.node_limit || (self.nodes.is_multiple_of(NODES_BETWEEN_POLLS) && (self.stop)())
        };
        if self.stoppable && must_stop() {
            return None;
        }
        self.nodes += 1;
        Some(())
    }

    /// Whether the node is drawn by the fifty-move rule, repetition or lack of material. What can be repeated once
    /// within the search can be repeated again; the game's own positions must truly come a third time.
    fn is_drawn(&self, node: &Node, ply: usize) -> bool {
        let position = &node.position;
        if position.halfmoves() >= 100 {
            return !position.is_checkmate();
        }
        let reversible = self.line.iter().rev().take(position.halfmoves() as usize).map_while(|&key| key);
        let mut earlier = (1..).zip(reversible).filter(|&(_, key)| key == node.key);
        earlier.next().is_some_and(|(distance, _)| distance < ply || earlier.next().is_some())
            || (position.board().pawns().is_empty() && position.is_insufficient_material())
    }

    fn search(&mut self, node: &Node, depth: i32, ply: usize, alpha: i32, beta: i32) -> Option<i32> {
        let in_check = node.position.is_check();
        // Check extension.
        let depth = depth.max(0) + i32::from(in_check);
        if depth == 0 || ply + 1 >= MAX_PLY {
            return self.quiesce(node, in_check, ply, alpha, beta);
        }
        self.count_node()?;

        let is_principal = beta - alpha > 1;
        // No line can beat a mate that is already nearer.
        let alpha = alpha.max(mated_at(ply));
        let beta = beta.min(-mated_at(ply + 1));
        if alpha >= beta {
            return Some(alpha);
        }

        let entry = self.table.get(node.key, depth);
        if !is_principal
            && let Some(entry) = entry
            && let Some(score) = entry.settles(depth, ply, alpha, beta)
        {
            return Some(score);
        }

        let may_prune = self.selective && !is_principal && !in_check && !is_mate(beta);
        let frame = NodeFrame {
            depth,
            ply,
            alpha,
            beta,
            estimate: may_prune.then(|| evaluate_within(node, alpha - 100 * depth, beta + 100 * depth)),
        };
        if let Some(estimate) = frame.estimate
            && estimate >= beta
            && self.holds_without_moving(node, frame, estimate)?
        {
            return Some(beta);
        }

        let hash_move = entry.and_then(|entry| entry.best);
        // A node that the last iteration never reached is unlikely to matter.
        let depth = depth - i32::from(self.selective && hash_move.is_none() && depth >= 5);
        let first = self.moves.0.len();
        let score = self.try_moves(node, NodeFrame { depth, ..frame }, hash_move, in_check);
        self.moves.0.truncate(first);
        score
    }

    /// Whether the node reaches beta before any move is tried: by reverse futility, or else by the null move.
    fn holds_without_moving(
        &mut self,
        node: &Node,
        NodeFrame { depth, ply, beta, .. }: NodeFrame,
        estimate: i32,
    ) -> Option<bool> {
        if depth <= 3 && estimate - 120 * depth >= beta {
            return Some(true);
        }

        let just_passed = self.line.iter().rev().nth(1) == Some(&None);
        if depth < 2 || !has_pieces(&node.position) || just_passed {
            return Some(false);
        }
        let Some(passed) = node.passed() else { return Some(false) };

        self.line.push(None);
        let score =
            self.reply(&passed, (depth - 4 - depth / 6).max(i32::from(depth >= 4)), ply, beta - 1, beta);
        self.line.pop();
        Some(score? >= beta)
    }

    /// Stacks the hash move and the sound captures. One of these often settles the node, and then the other moves are
    /// never generated.
    fn stack_likeliest(&mut self, position: &Chess, hash_move: Option<Move>, in_check: bool) {
        if let Some(played) = hash_move {
            self.moves.0.push((i32::MAX, played));
        }
        if !in_check {
            forcing::captures(position, |played| {
                if Some(played) != hash_move
                    && !loses_material(position, played)
                    && forcing::leaves_king_safe(position, played)
                {
                    self.moves.0.push((victim_first(played), played));
                }
            });
        }
    }

    /// Adds the legal moves that are not yet on the stack from `first` on.
    fn stack_rest(&mut self, position: &Chess, first: usize) {
        let tried = first..self.moves.0.len();
        self.moves.0.extend(position.legal_moves().iter().map(|&played| (0, played)));
        for index in tried.clone() {
            let (_, earlier) = self.moves.0[index];
            if let Some(offset) = self.moves.0[tried.end..].iter().position(|&(_, played)| played == earlier)
            {
                self.moves.0.swap_remove(tried.end + offset);
            }
        }
    }

    fn try_moves(
        &mut self,
        node: &Node,
        frame: NodeFrame,
        hash_move: Option<Move>,
        in_check: bool,
    ) -> Option<i32> {
        let first = self.moves.0.len();
        self.stack_likeliest(&node.position, hash_move, in_check);
        let rest = self.moves.0.len();

        let NodeFrame { depth, ply, mut alpha, beta, estimate } = frame;
        let mut best_score = -INFINITE;
        let mut best = None;
        let mut prunable = if depth <= 3 { estimate } else { None };
        for index in first.. {
            if index == rest {
                self.stack_rest(&node.position, first);
                if self.moves.0.len() == first {
                    return Some(if in_check { mated_at(ply) } else { DRAW });
                }
            }
            let lateness = (index - first) as i32;
            // Futility and late move pruning.
            let is_hopeless =
                |estimate: &mut i32| futile(*estimate, depth) <= alpha || lateness > 5 + 4 * depth * depth;
            if index >= rest
                && !is_mate(best_score)
                && let Some(estimate) = prunable.take_if(is_hopeless)
            {
                best_score = best_score.max(alpha.min(futile(estimate, depth)));
                let checks = Checks::of(&node.position);
                self.moves.keep(index, |played| {
                    !is_quiet(played) || checks.as_ref().is_none_or(|checks| checks.may_follow(played))
                });
            }
            if index == rest {
                for (priority, played) in &mut self.moves.0[rest..] {
                    *priority = self.experience.priority(&node.position, *played, ply);
                }
            }
            let Some(played) = self.moves.select(index) else { break };
            let child = node.after(played);
            let is_dull = lateness > 0 && !in_check && is_quiet(played) && !child.position.is_check();

            let reduction =
                if is_dull && self.selective { reduction(depth, lateness, estimate.is_none()) } else { 0 };
            let mut score = alpha + 1;
            if reduction > 0 {
                score = self.reply(&child, depth - 1 - reduction, ply, alpha, alpha + 1)?;
            }
            if score > alpha && lateness > 0 {
                score = self.reply(&child, depth - 1, ply, alpha, alpha + 1)?;
            }
            if lateness == 0 || (alpha < score && score < beta) {
                score = self.reply(&child, depth - 1, ply, alpha, beta)?;
            }

            best_score = best_score.max(score);
            if score > alpha {
                alpha = score;
                best = Some(played);
            }
            if score >= beta {
                if is_quiet(played) {
                    let tried = self.moves.0[first..index]
                        .iter()
                        .map(|&(_, tried)| tried)
                        .filter(|&tried| is_quiet(tried));
                    self.experience.learn(node.position.turn(), played, tried, depth, ply);
                }
                break;
            }
        }

        let bound = match best {
            None => Bound::Upper,
            Some(_) if best_score >= beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        self.table.put(node.key, depth, ply, best_score, bound, best.or(hash_move));
        Some(best_score)
    }

    /// Plays on until no capture is worth making. A side in check must answer it, and may not stand pat.
    fn quiesce(&mut self, node: &Node, in_check: bool, ply: usize, mut alpha: i32, beta: i32) -> Option<i32> {
        self.count_node()?;
        let position = &node.position;
        if ply + 1 >= MAX_PLY {
            return Some(evaluate(node));
        }
        let standing = match (in_check, self.selective) {
            (true, _) => mated_at(ply),
            (false, true) => evaluate_within(node, alpha, beta),
            (false, false) => evaluate(node),
        };
        if standing >= beta {
            return Some(standing);
        }

        let first = self.moves.0.len();
        let mut stack = |played| self.moves.0.push((victim_first(played), played));
        if in_check {
            position.legal_moves().into_iter().for_each(stack);
        } else if has_pieces(position) || !position.is_stalemate() {
            forcing::captures(position, &mut stack);
        } else {
            return Some(DRAW);
        }

        let mut best_score = standing;
        for index in first.. {
            alpha = alpha.max(best_score);
            let Some(played) = self.moves.select(index) else { break };
            let most = standing + booty(played) + CAPTURE_MARGIN;
            if !in_check && self.selective && most <= alpha {
                best_score = best_score.max(most);
                break;
            }
            let skipped = if in_check {
                is_quiet(played) && !is_mate(best_score)
            } else {
                loses_material(position, played) || !forcing::leaves_king_safe(position, played)
            };
            if !skipped {
                let child = node.after(played);
                let score = -self.quiesce(&child, child.position.is_check(), ply + 1, -beta, -alpha)?;
                best_score = best_score.max(score);
            }
            if best_score >= beta {
                break;
            }
        }
        self.moves.0.truncate(first);
        Some(best_score)
    }
}

/// Whether the side to move has more than its king and pawns. With only pawns, having to move is often what loses, and
/// having no move is likely enough to look for.
fn has_pieces(position: &Chess) -> bool {
    position.us().without(position.board().pawns()).more_than_one()
}

/// The most that a quiet move is expected to reach.
fn futile(estimate: i32, depth: i32) -> i32 {
    estimate + 60 + 110 * depth
}

/// Late move reduction: it grows with the logarithms of the depth and of the move's place in the order.
fn reduction(depth: i32, lateness: i32, is_critical: bool) -> i32 {
    if depth < 3 || lateness < 3 {
        return 0;
    }
    let plies = 1 + (depth.ilog2() * lateness.ilog2()) as i32 / 5 - i32::from(is_critical);
    plies.min(depth - 2)
}
