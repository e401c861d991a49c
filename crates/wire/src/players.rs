//! What may take a seat.

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PlayerList {
    pub kinds: Vec<KindInfo>,
    /// The operator's own players.
    pub named: Vec<NamedPlayer>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct NamedPlayer {
    pub name: String,
    pub kind: String,
}

/// A kind of player, whose spec is `ID:ARGUMENT,KEY=VALUE`.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct KindInfo {
    pub id: &'static str,
    pub label: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument: Option<ArgumentInfo>,
    /// Every kind also takes `name`, and `clock` for a clock of its own.
    pub options: Vec<OptionInfo>,
    /// Each move of such a player comes with a score, so its games can be adjudicated.
    pub gives_scores: bool,
}

#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct ArgumentInfo {
    pub name: &'static str,
    pub examples: Vec<String>,
    /// The argument names a program or a function, so no request may give it.
    pub is_path: bool,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct OptionInfo {
    /// The option's key. One that ends in a full stop takes any name after it.
    pub id: &'static str,
    pub description: &'static str,
    /// The option could name a file, a URL or a key, so no request may give it.
    pub operator_only: bool,
    /// The option has no bearing on how the player plays, so it is no part of the player's identity.
    #[serde(skip)]
    pub is_incidental: bool,
}

impl KindInfo {
    /// The form of this kind's spec, such as `stockfish:LEVEL`.
    pub fn pattern(&self) -> String {
        self.argument.as_ref().map_or(self.id.into(), |argument| format!("{}:{}", self.id, argument.name))
    }

    pub fn names_a_path(&self) -> bool {
        self.argument.as_ref().is_some_and(|argument| argument.is_path)
    }

    pub fn option(&self, key: &str) -> Option<&OptionInfo> {
        let begins = |id: &str| {
            id.ends_with('.') && key.get(..id.len()).is_some_and(|start| start.eq_ignore_ascii_case(id))
        };
        self.options.iter().find(|option| option.id.eq_ignore_ascii_case(key) || begins(option.id))
    }
}

impl OptionInfo {
    pub const fn new(id: &'static str, description: &'static str) -> Self {
        Self { id, description, operator_only: false, is_incidental: false }
    }

    pub const fn for_the_operator(self) -> Self {
        Self { operator_only: true, ..self }
    }

    pub const fn incidental(self) -> Self {
        Self { is_incidental: true, ..self }
    }
}
