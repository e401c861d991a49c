//! The system's secure store: the Secret Service on Linux, the Keychain on macOS.

use std::{sync::mpsc, thread, time::Duration};

use anyhow::anyhow;
use jev::services::Key;
use keyring::{Entry, Error};

/// How long [`peek`] waits. A locked store waits for a password, and a server's start must not.
const PATIENCE: Duration = Duration::from_secs(2);

pub fn get(name: &str) -> anyhow::Result<Option<Key>> {
    Ok(with_entry(name, Entry::get_password)?.map(|text| Key::new(&text)).transpose()?)
}

/// Like [`get`], for a caller who can do without the key: a store that fails or is slow gives `None`.
pub fn peek(name: &str) -> Option<Key> {
    let (sender, answer) = mpsc::channel();
    let wanted = name.to_owned();
    thread::spawn(move || sender.send(get(&wanted)).ok());
    let late = |_: &_| tracing::warn!("the secure store did not answer for {name}; is it locked?");
    answer.recv_timeout(PATIENCE).inspect_err(late).ok()?.ok()?
}

pub fn set(name: &str, key: &Key) -> anyhow::Result<()> {
    with_entry(name, |entry| entry.set_password(key.reveal())).map(drop)
}

/// Removes the key, and tells whether there was one.
pub fn clear(name: &str) -> anyhow::Result<bool> {
    Ok(with_entry(name, Entry::delete_credential)?.is_some())
}

fn with_entry<T>(name: &str, action: impl FnOnce(&Entry) -> keyring::Result<T>) -> anyhow::Result<Option<T>> {
    match Entry::new("computer-chess", name).and_then(|entry| action(&entry)) {
        Ok(outcome) => Ok(Some(outcome)),
        Err(Error::NoEntry) => Ok(None),
        Err(Error::NoDefaultStore) => {
            Err(anyhow!("this machine has no secure store; put {name} in the environment or in .env"))
        }
        Err(error) => Err(anyhow!(
            "the secure store cannot be used ({error}); unlock it, or put {name} in the environment or in .env"
        )),
    }
}
