//! Which key a model is sent, if any.

use super::{ChatModel, ChatSettings};
use crate::{Failure, Key};

impl ChatModel {
    fn key_variables(&self) -> Vec<&str> {
        match &*self.settings {
            ChatSettings { key_env: Some(name), .. } => vec![name],
            ChatSettings { base_url: Some(_), .. } => Vec::new(),
            ChatSettings { provider, .. } => provider.key_variables().into(),
        }
    }

    pub(super) fn key(&self) -> Result<Option<Key>, Failure> {
        let names = self.key_variables();
        let provider = self.settings.provider;
        // Of Google's two variables, its own libraries take the later.
        let found = names.iter().rev().find_map(|name| self.services.key(name).transpose()).transpose()?;
        // A local server that the provider's variable points to may need none.
        let is_needed =
            self.settings.key_env.is_some() || self.services.setting(provider.url_variable()).is_none();
        match names.first() {
            Some(_) if found.is_none() && is_needed => Err(Failure::Lasting(format!(
                "{} has no key: {}",
                self.settings.name(),
                self.how_to_give_a_key()
            ))),
            _ => Ok(found),
        }
    }

    pub(super) fn how_to_give_a_key(&self) -> String {
        match (self.key_variables().first(), &self.settings.key_env) {
            (Some(name), None) => {
                format!("set {name}, or run `computer-chess key set {}`", self.settings.provider)
            }
            // What was given for a variable's name may be the key itself.
            (Some(_), Some(_)) => "set the variable that key_env names".into(),
            (None, _) => "add key_env=VARIABLE to the player".into(),
        }
    }
}
