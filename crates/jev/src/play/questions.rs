//! Every word that is put to a model. The judge sees no question's id and answers each alone, so each names its own
//! subject.

use serde_json::{Map, Value, json};

use super::shortlist::Nominee;
use crate::{
    Aim, Phase, PlanId, Posture, Signal, Standing,
    presets::{Audit, LARGEST_WEIGHT_SHIFT, LONGEST_PLAN_LIFE, MOST_TARGETS},
    services::JudgeQuestion,
};

pub const CHOOSING: &str =
    "Judge the candidate moves for the side to move. Their order and ids mean nothing.";
pub const AUDITING: &str =
    "The side to move is about to play the nominated move. Look for what is wrong with it.";
pub const BARGAINING: &str = "A draw has been offered. Advise the side that must answer.";
pub const BOARD_CONVENTION: &str =
    "Rank 8 is the top row. Capitals are White's pieces, small letters Black's, dots empty squares.";
pub const FACTS_NOTE: &str = "Every move listed is legal, and every fact given about it has been checked.";

pub const BEST_MOVE: &str = "best_move";
pub const STANDING: &str = "standing";
pub const PHASE: &str = "phase";
pub const AIM: &str = "plan";
pub const ACCEPT_DRAW: &str = "accept_draw";

/// A question, after its id.
type NamedQuestion = (String, JudgeQuestion);

/// The question of which move is best. `options` are each move's name and description.
pub fn best_move(options: Vec<(String, String)>) -> NamedQuestion {
    let instructions = "Which of these moves would a strong player choose for the side to move?".into();
    (BEST_MOVE.into(), JudgeQuestion::Choice { instructions, criteria: options })
}

pub fn dimension_id(nominee: &Nominee, dimension: Signal) -> String {
    format!("cand_{}_{dimension}", nominee.id)
}

/// The question that scores a move on one dimension, or `None` for a signal that is not a dimension.
pub fn dimension(nominee: &Nominee, dimension: Signal) -> Option<NamedQuestion> {
    let (question, criteria) = match dimension {
        Signal::Search | Signal::Choice => return None,
        Signal::Quality => (
            "How good a move is it?",
            [
                "A blunder: it spoils the game.",
                "Playable, but it gives the opponent something for nothing.",
                "Sound: it keeps all that the position offers.",
                "It wins material or the game, or forces the opponent's hand.",
            ],
        ),
        Signal::Safety => (
            "How safe is the mover's material over the next two moves?",
            [
                "The opponent wins material at once.",
                "The opponent has a strong check, capture or threat.",
                "The opponent has forcing tries, but all can be met.",
                "The opponent has nothing forcing.",
            ],
        ),
        Signal::Activity => (
            "What does it do for the mover's pieces?",
            [
                "A piece ends up passive, or in the way of another.",
                "The pieces do as much as before.",
                "One piece gains scope or a better post.",
                "Several pieces gain scope, or begin to work together.",
            ],
        ),
        Signal::KingPressure => (
            "How much danger is the enemy king in afterwards?",
            [
                "Nothing is aimed at it.",
                "A piece or two point its way, without a threat.",
                "There are threats against it that must be met.",
                "The attack leads to mate or to a heavy loss of material.",
            ],
        ),
        Signal::KingSafety => (
            "How well is the mover's own king sheltered afterwards?",
            [
                "It stands on open lines that enemy pieces can use.",
                "Its cover has holes, or its defenders are far away.",
                "It is covered well enough for now.",
                "No enemy piece can get near it.",
            ],
        ),
        Signal::PawnStructure => (
            "What does it do to the mover's pawns?",
            [
                "It leaves a lasting weakness, such as a doubled, isolated or backward pawn.",
                "It loosens them, or gives up a square.",
                "They are as healthy as before.",
                "It mends a weakness, gains space or makes a passed pawn.",
            ],
        ),
        Signal::EndgameTechnique => (
            "How far does it go towards winning, or else holding, the ending?",
            [
                "It lets the win or the draw slip.",
                "It marks time.",
                "It helps: a more active king or rook, a pawn further on, or the right exchange.",
                "It settles the result.",
            ],
        ),
    };
    let instructions = format!("Consider candidate {}, {}. {question}", nominee.id, nominee.san);
    Some((dimension_id(nominee, dimension), JudgeQuestion::Score { instructions, criteria }))
}

/// The questions about the position: who stands better, the phase, and what to aim for.
pub fn read_of_position() -> [NamedQuestion; 3] {
    fn choice<T: ToString>(id: &str, instructions: &str, options: &[(T, &str)]) -> NamedQuestion {
        let criteria =
            options.iter().map(|(name, meaning)| (name.to_string(), meaning.to_string())).collect();
        (id.into(), JudgeQuestion::Choice { instructions: instructions.into(), criteria })
    }
    [
        choice(
            STANDING,
            "Before any candidate is played, who stands better?",
            &[
                (Standing::White, "White has the better chances."),
                (Standing::Black, "Black has the better chances."),
                (Standing::Equal, "The chances are about even."),
            ],
        ),
        choice(
            PHASE,
            "Which phase of the game is this?",
            &[
                (Phase::Opening, "The pieces are still coming out."),
                (Phase::Middlegame, "The pieces are out, and most are still on the board."),
                (Phase::Endgame, "Few pieces remain, and the kings can join in."),
            ],
        ),
        choice(
            AIM,
            "What should the side to move aim for?",
            &[
                (Aim::AttackKing, "An attack on the enemy king."),
                (Aim::WinMaterial, "Winning a piece or pawn that is loose."),
                (Aim::ImprovePieces, "Better squares for its pieces."),
                (Aim::TradeToEndgame, "Exchanges that lead to a good ending."),
                (Aim::DefendHold, "Meeting the opponent's threats."),
            ],
        ),
    ]
}

/// The question of one audit of a move. For the one nominated move, `id` is the audit's own.
pub fn audit(id: String, nominee: &Nominee, audit: Audit) -> NamedQuestion {
    let (question, criteria) = match audit {
        Audit::HangsMaterial => (
            "Can the opponent win material with the very next move?",
            [
                "A reply wins a pawn or more, with too little in return.",
                "Whatever can be taken is defended or paid for.",
            ],
        ),
        Audit::Regret => (
            "Did the mover have a clearly better move?",
            ["Another move achieves much more.", "No other move is clearly better."],
        ),
        Audit::GivesAwayAdvantage => (
            "Does it throw away an advantage that the mover had?",
            [
                "The mover stood better before it, and no longer does.",
                "The advantage remains, or there was none.",
            ],
        ),
        Audit::OpponentForcing => (
            "Does it allow a dangerous forcing reply?",
            [
                "The opponent gets a check, capture or threat that is hard to meet.",
                "Any forcing reply is harmless.",
            ],
        ),
    };
    let instructions = format!("Suppose that {} ({}) is played. {question}", nominee.san, nominee.id);
    (id, JudgeQuestion::Noul { instructions, criteria })
}

pub fn accept_draw() -> NamedQuestion {
    let instructions = "Should the side that was offered the draw accept it?".into();
    let criteria = [
        "It stands worse, or has no real chance to win.",
        "It stands better, or has good reason to play on.",
    ];
    (ACCEPT_DRAW.into(), JudgeQuestion::Noul { instructions, criteria })
}

/// The smallest question, to try a key with.
pub fn probe() -> (Value, NamedQuestion) {
    let question = JudgeQuestion::Noul {
        instructions: "Is the game chess?".into(),
        criteria: ["It is chess.", "It is another game."],
    };
    (json!({"game": "chess"}), ("is_chess".into(), question))
}

pub fn planner_instructions() -> String {
    let plans: String = PlanId::ALL.iter().map(|&plan| format!("- {plan}: {}\n", meaning(plan))).collect();
    format!(
        "You are the strategist of the side to move in a game of chess. A search and a judge choose the moves; you \
         choose what they should care about for the next few plies. Never name a move.\n\nPick one plan:\n{plans}\n\
         Name up to {MOST_TARGETS} target squares that the plan depends on. In ask_jev, list the dimensions on which \
         the judge should score moves. In weight_deltas you may shift any weight that you were shown, by at most \
         {LARGEST_WEIGHT_SHIFT}; shift few, and little. Say after how many plies you want to look again, and explain \
         the plan to a spectator in two sentences."
    )
}

fn meaning(plan: PlanId) -> &'static str {
    match plan {
        PlanId::Develop => "bring out the pieces and castle",
        PlanId::AttackKing => "gather force against the enemy king",
        PlanId::MinorityAttack => "advance fewer pawns against more, to leave a weakness",
        PlanId::PawnBreak => "prepare a pawn lever that opens lines",
        PlanId::ImprovePieces => "find the worst piece a better square",
        PlanId::SeizeFile => "take an open file with the heavy pieces",
        PlanId::Restrain => "stop the opponent's freeing moves",
        PlanId::Simplify => "exchange pieces to reduce the danger",
        PlanId::TradeToEndgame => "head for an ending that favours us",
        PlanId::PromotePasser => "escort a passed pawn to promotion",
        PlanId::ActivateKing => "bring the king into play",
        PlanId::DefendHold => "meet the threats and keep the position together",
    }
}

/// The JSON Schema of a plan. It uses only keywords that Gemini supports.
pub fn plan_schema() -> Value {
    let shift = json!({"type": "number", "minimum": -LARGEST_WEIGHT_SHIFT, "maximum": LARGEST_WEIGHT_SHIFT});
    let shifts: Map<_, _> = Signal::ALL.iter().map(|signal| (signal.to_string(), shift.clone())).collect();
    let dimensions: Vec<_> = Signal::ALL.iter().filter(|signal| signal.is_dimension()).collect();
    json!({
        "type": "object",
        "required": ["plan", "risk", "review_after_plies", "commentary"],
        "properties": {
            "plan": {"type": "string", "enum": PlanId::ALL},
            "risk": {"type": "string", "enum": Posture::ALL},
            "review_after_plies": {"type": "integer", "minimum": 1, "maximum": LONGEST_PLAN_LIFE},
            "commentary": {"type": "string"},
            "targets": {"type": "array", "maxItems": MOST_TARGETS, "items": {"type": "string", "description": "A square, such as e5."}},
            "weight_deltas": {"type": "object", "properties": shifts},
            "ask_jev": {"type": "array", "items": {"type": "string", "enum": dimensions}},
            "opponent_plan": {"type": "string", "description": "What the opponent seems to want, in a few words."},
        },
    })
}
