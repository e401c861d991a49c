//! The material that an engine's line wins, and keeps.

use game::{
    color_name,
    notation::{numbered_line, role_name},
    value,
};
use shakmaty::{Chess, Move, Position, Role};

/// A gain must last over this many of the loser's next moves, as far as the line shows them.
const LASTING_MOVES: usize = 3;
/// A reader follows no longer line than this to its capture.
const LONGEST_PLIES: usize = 7;

/// What the side that begins a line has won, once the captures are over.
pub struct Gain<'a> {
    pub start: &'a Chess,
    /// The line, as far as the last capture.
    pub moves: &'a [Move],
    /// The index in `moves` of the winning capture or promotion.
    pub blow: usize,
    /// The material that is won, in pawns.
    pub worth: i32,
    /// What the loser took with the move that led to `start`.
    payment: Option<Role>,
}

pub fn worth(role: Role) -> i32 {
    value(role).map_or(100, i32::from)
}

/// What a move wins at once, in pawns.
fn booty(played: Move) -> i32 {
    played.capture().map_or(0, worth) + played.promotion().map_or(0, |role| worth(role) - 1)
}

/// After each ply of `line`, how much the side that begins it has won.
pub fn balances(line: &[Move]) -> Vec<i32> {
    let mut balance = 0;
    let add = |(index, &played): (usize, &Move)| {
        balance += if index % 2 == 0 { booty(played) } else { -booty(played) };
        balance
    };
    line.iter().enumerate().map(add).collect()
}

impl<'a> Gain<'a> {
    /// The first lasting gain of at least `least` pawns. `lead` is the loser's move before the line, if that counts.
    pub fn find(start: &'a Chess, line: &'a [Move], lead: Option<Move>, least: i32) -> Option<Self> {
        let balances = balances(line);
        let paid = lead.map_or(0, booty);
        (0..line.len().min(LONGEST_PLIES)).step_by(2).filter(|&blow| booty(line[blow]) > 0).find_map(|blow| {
            let answer = *line.get(blow + 1)?;
            let worth = balances[blow + 1] - paid;
            // A later capture by the loser counts only if it is not taken back.
            let mut later =
                balances[blow + 1..].chunks(2).take(LASTING_MOVES).filter_map(|pair| pair.iter().max());
            // An engine that is far ahead often gives some back, so half of the gain is enough to last.
            let kept = least.max((worth + 1) / 2);
            let moves = &line[..=blow + usize::from(booty(answer) > 0)];
            let loser_promotes =
                moves.iter().skip(1).step_by(2).chain(&lead).any(|played| played.is_promotion());
            let is_lasting = worth >= least && later.all(|balance| balance - paid >= kept) && !loser_promotes;
            is_lasting.then(|| Self {
                start,
                moves,
                blow,
                worth,
                payment: lead.and_then(|lead| lead.capture()),
            })
        })
    }

    pub fn promotes(&self) -> bool {
        self.moves.iter().any(|played| played.is_promotion())
    }

    /// Whether the line's first move takes something, for which the loser has got nothing and can take nothing back.
    pub fn is_free(&self) -> bool {
        let first = self.moves[0];
        let replies = crate::positions::after(self.start, first).legal_moves();
        self.moves.len() == 1
            && self.payment.is_none()
            && replies.iter().all(|reply| reply.to() != first.to())
    }

    /// The gain in words, as "after 21... Bxf5 22. exf5, White has lost a queen for a bishop"
    pub fn outcome(&self) -> String {
        let taken =
            |first: usize| self.moves.iter().skip(first).step_by(2).filter_map(|played| played.capture());
        let mut lost: Vec<_> = taken(0).collect();
        let mut won: Vec<_> = taken(1).chain(self.payment).collect();
        // An even trade is no part of the story.
        won.retain(|role| {
            lost.iter().position(|other| other == role).map(|index| lost.remove(index)).is_none()
        });

        let winner = self.start.turn();
        let loss = pieces(lost).map(|lost| {
            let compensation = pieces(won).map(|won| format!(" for {won}")).unwrap_or_default();
            format!("{} has lost {lost}{compensation}", color_name(!winner))
        });
        let promotion = self.promotes().then(|| format!("{} has promoted a pawn", color_name(winner)));
        let parts: Vec<_> = loss.into_iter().chain(promotion).collect();
        format!("after {}, {}", numbered_line(self.start, self.moves.iter().copied()), parts.join(", and "))
    }
}

/// Lists pieces in words, as "a rook and two pawns"
fn pieces(roles: Vec<Role>) -> Option<String> {
    let counted = |role: Role| {
        let number = ["two", "three", "four"];
        match roles.iter().filter(|&&other| other == role).count() {
            0 => None,
            1 => Some(format!("a {}", role_name(role))),
            count => Some(format!("{} {}s", number.get(count - 2)?, role_name(role))),
        }
    };
    Role::ALL.into_iter().rev().filter_map(counted).reduce(|all, more| format!("{all} and {more}"))
}
