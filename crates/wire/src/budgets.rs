//! The `phone_a_friend` field, short and long.

use game::{Engine, Game, Hint, Limit, Tier};
use serde::{Deserialize, Serialize};
use shakmaty::Color;
use utoipa::ToSchema;

use super::Sides;

#[derive(Debug, Clone, Serialize, ToSchema)]
#[serde(untagged)]
pub enum Budgets {
    Compact(Sides<Remaining>),
    Expanded(Box<Ledger>),
}

/// Hints left, as "level 10/level 20"; -1 means no limit.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Remaining {
    gnuchess: String,
    stockfish: String,
    stockfish_eval: String,
}

impl Remaining {
    pub(super) fn of(game: &Game, color: Color) -> Self {
        let left = |hint| i64::from(game.budget(color, hint).remaining()).to_string();
        let tiers = |engine| Tier::ALL.map(|tier| left(Hint::Move(engine, tier))).join("/");
        Self {
            gnuchess: tiers(Engine::GnuChess),
            stockfish: tiers(Engine::Stockfish),
            stockfish_eval: left(Hint::Eval),
        }
    }
}

/// The limits, and what each side has used and has left; -1 means no limit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Ledger {
    limits: ByAdviser<Tiers, EvalTier>,
    white: ByAdviser<TierAccount, EvalAccount>,
    black: ByAdviser<TierAccount, EvalAccount>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
struct ByAdviser<M, E> {
    gnuchess: M,
    stockfish: M,
    stockfish_eval: E,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
struct TierAccount {
    used: Tiers,
    remaining: Tiers,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
struct EvalAccount {
    used: EvalTier,
    remaining: EvalTier,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
struct Tiers {
    level_10: i64,
    level_20: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
struct EvalTier {
    eval: i64,
}

impl<M, E> ByAdviser<M, E> {
    fn new(moves: impl Fn(Engine) -> M, stockfish_eval: E) -> Self {
        Self { gnuchess: moves(Engine::GnuChess), stockfish: moves(Engine::Stockfish), stockfish_eval }
    }

    fn of(&self, engine: Engine) -> &M {
        if engine == Engine::GnuChess { &self.gnuchess } else { &self.stockfish }
    }
}

impl Tiers {
    fn at(&self, tier: Tier) -> i64 {
        if tier == Tier::Ten { self.level_10 } else { self.level_20 }
    }

    fn of(engine: Engine, count: impl Fn(Hint) -> i64) -> Self {
        Self {
            level_10: count(Hint::Move(engine, Tier::Ten)),
            level_20: count(Hint::Move(engine, Tier::Twenty)),
        }
    }
}

impl Ledger {
    pub(super) fn of(game: &Game) -> Self {
        let limit = |hint| game.setup().hint_limits[hint].into();
        let accounts = |color| {
            let used = |hint| game.budget(color, hint).used.into();
            let left = |hint| game.budget(color, hint).remaining().into();
            ByAdviser::new(
                |engine| TierAccount { used: Tiers::of(engine, used), remaining: Tiers::of(engine, left) },
                EvalAccount {
                    used: EvalTier { eval: used(Hint::Eval) },
                    remaining: EvalTier { eval: left(Hint::Eval) },
                },
            )
        };
        Self {
            limits: ByAdviser::new(|engine| Tiers::of(engine, limit), EvalTier { eval: limit(Hint::Eval) }),
            white: accounts(Color::White),
            black: accounts(Color::Black),
        }
    }

    /// How many hints of this kind each side has for the game; -1 means no limit.
    pub fn limit(&self, hint: Hint) -> i64 {
        let Hint::Move(engine, tier) = hint else { return self.limits.stockfish_eval.eval };
        self.limits.of(engine).at(tier)
    }

    pub fn remaining(&self, color: Color, hint: Hint) -> Limit {
        let accounts = color.fold_wb(&self.white, &self.black);
        let Hint::Move(engine, tier) = hint else { return accounts.stockfish_eval.remaining.eval.into() };
        accounts.of(engine).remaining.at(tier).into()
    }
}
