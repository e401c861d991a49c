//! The operator's say on rows: renaming one, joining two, and taking a join back.

use game::excerpt;
use store::{Reader, RunChange};
use wire::{ApiError, ErrorCode};

use super::{
    Pools,
    roster::{GivenName, Roster, Ruling, is_a_rung},
};
use crate::read_json;

/// A ruling is stored as a material, under this prefix and its player's key.
const MATERIAL: &str = "player ";

/// What has been decided, in words, and what must be stored for it to hold.
pub struct Decision {
    pub words: String,
    /// The names of the rows that result from the decision.
    pub players: Vec<String>,
    pub changes: Vec<RunChange>,
}

impl Ruling {
    pub(super) fn read_all(reader: &Reader) -> Result<Vec<Self>, store::Error> {
        reader.materials(MATERIAL)?.iter().map(|json| read_json(json)).collect()
    }

    fn as_material(&self) -> RunChange {
        RunChange::Material(format!("{MATERIAL}{}", self.key), crate::json(self))
    }
}

impl Pools {
    /// The materials of another folder that would rename or join players of this one, which an import leaves behind.
    pub fn foreign_rulings(&self, other: &Reader) -> Result<Vec<String>, store::Error> {
        let rulings = Ruling::read_all(other)?;
        let on_ours = rulings
            .iter()
            .filter(|ruling| self.roster.has(&ruling.key) || self.imported_roster.has(&ruling.key));
        Ok(on_ours.map(|ruling| format!("{MATERIAL}{}", ruling.key)).collect())
    }
}

impl Roster {
    pub fn rename(&self, name: &str, typed: &str) -> Result<Decision, ApiError> {
        let (row, old) = self.find(name)?;
        let refusal = |fault: String| ErrorCode::InvalidField.saying(fault);
        if typed.trim().chars().count() > GivenName::LIMIT {
            return Err(refusal(format!("a name has at most {} characters", GivenName::LIMIT)));
        }
        let new = GivenName::new(typed).ok_or_else(|| refusal("the name is empty".into()))?.to_string();
        if is_a_rung(&new) {
            return Err(refusal(format!("{new:?} is a rung of the ladder")));
        }

        // A name never passes to another player, so that no published link leads to the wrong one.
        let head = self.head_of(&row).unwrap_or(&row);
        if let Some(owner) = self.owner_of(&new).filter(|&owner| owner != head) {
            let (their_row, theirs) = self.find(&new)?;
            return Err(refusal(match self.name_of(owner) {
                _ if their_row == row => {
                    format!(
                        "{new:?} belongs to a player that was joined to this row; split the row, and join it the other way round"
                    )
                }
                Some(current) if current.eq_ignore_ascii_case(&new) && current == theirs => {
                    format!("another row is called {new:?}; if the two are one player, use `players join`")
                }
                _ => format!(
                    "{new:?} was a name of {theirs}, and published links to it still lead there; choose another"
                ),
            }));
        }
        let mut ruling = self.ruling(head);
        ruling.names.retain(|given| *given != new);
        ruling.names.push(new.clone());
        Ok(Decision {
            words: format!("{old} is now {new}. Links to the old name still lead to it."),
            players: vec![new],
            changes: vec![ruling.as_material()],
        })
    }

    /// Joins two rows into one, which keeps the first name.
    pub fn join(&self, name: &str, other: &str) -> Result<Decision, ApiError> {
        let (row, name) = self.find(name)?;
        let (other_row, other) = self.find(other)?;
        if row == other_row {
            return Err(ErrorCode::InvalidField.saying(format!("these are one row already: {name}")));
        }
        let ruling = Ruling { joined_to: Some(row), ..self.ruling(&other_row) };
        Ok(Decision {
            words: format!("The games of {other} now count for {name}. `players split` takes this back."),
            players: vec![name.into()],
            changes: vec![ruling.as_material()],
        })
    }

    /// Undoes a row's joins: each player of the row gets its own row and name back.
    pub fn split(&self, name: &str) -> Result<Decision, ApiError> {
        let (row, name) = self.find(name)?;
        let members = self.members_of(&row);
        if members.len() < 2 {
            return Err(ErrorCode::InvalidField
                .saying(format!("{name} is one player, and no other was joined to it")));
        }
        let players: Vec<_> = members.iter().filter_map(|key| self.name_of(key)).map(String::from).collect();
        let parted = |key: &String| Ruling { joined_to: None, ..self.ruling(key) }.as_material();
        Ok(Decision {
            words: format!("These are rows of their own again: {}.", players.join("; ")),
            players,
            changes: members.iter().map(parted).collect(),
        })
    }

    /// The key and the name of the row to which a name leads.
    fn find(&self, typed: &str) -> Result<(String, &str), ApiError> {
        let typed = typed.trim();
        let row = self.owner_of(typed).map(|key| self.row_of(key));
        let name = row.as_deref().and_then(|row| self.name_of_row(row));
        row.zip(name).ok_or_else(|| {
            let fault = match is_a_rung(typed) {
                true => format!("{typed} is a rung of the ladder, which stays as it is"),
                false => {
                    format!("no row is called {:?}; `computer-chess leaderboard` lists them", excerpt(typed))
                }
            };
            ErrorCode::InvalidField.saying(fault)
        })
    }
}
