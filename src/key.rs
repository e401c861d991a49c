//! `computer-chess key`

use std::io::{self, IsTerminal, Read};

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;
use game::Dollars;
use jev::{
    Mode,
    play::{probe_judge, probe_planner},
    services::{Key, Reply},
};
use models::chat::{ChatModel, ChatSettings, Prompt, Provider, Services};
use serde_json::{Value, json};

use crate::{
    models::{Service, SettingOrigin, Sources, vault},
    output::Output,
};

const LONGEST_INPUT: u64 = 16 << 10;

#[derive(clap::Args)]
pub struct Flags {
    #[command(subcommand)]
    action: KeyAction,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum KeyAction {
    /// Put a key in the system's secure store, from a hidden prompt or a pipe
    Set {
        #[arg(default_value = "typesafe")]
        service: Service,
        /// Take it from its variable, such as ANTHROPIC_API_KEY
        #[arg(long)]
        from_env: bool,
    },
    /// Say where each key comes from, without showing it
    Status { service: Option<Service> },
    /// Remove a key from the secure store
    Clear {
        #[arg(default_value = "typesafe")]
        service: Service,
    },
    /// Make one real request, and report what came back
    Check {
        #[arg(default_value = "typesafe")]
        service: Service,
        /// Ask this model for one word; without it, OpenAI, Anthropic and OpenRouter only confirm the key, at no cost
        #[arg(long)]
        model: Option<String>,
    },
}

pub fn run(Flags { action, output }: Flags) -> anyhow::Result<()> {
    let sources = Sources::read();
    let changes_store = matches!(action, KeyAction::Set { .. } | KeyAction::Clear { .. });
    ensure!(
        !(changes_store && sources.environment_only),
        "CHESS_KEYS=env turns the secure store off; unset it first"
    );

    let (text, json) = match action {
        KeyAction::Set { service, from_env } => set(&sources, service, from_env)?,
        KeyAction::Status { service } => {
            let services = service.map_or(Service::value_variants().into(), |service| vec![service]);
            let statuses = services.into_iter().map(|service| status(&sources, service));
            let (lines, keys): (Vec<_>, Vec<_>) = statuses.collect::<anyhow::Result<_>>()?;
            (lines.join("\n"), json!({"keys": keys}))
        }
        KeyAction::Clear { service } => {
            let cleared = vault::clear(service.key_variable())?;
            let label = service.label();
            let text = if cleared {
                format!("The {label} key was removed from the secure store.")
            } else {
                format!("The secure store holds no {label} key.")
            };
            (text, json!({"cleared": cleared}))
        }
        KeyAction::Check { service, model } => match (service.provider(), model) {
            (None | Some(Provider::Gemini), None) => check(&sources, service)?,
            (Some(provider), model) => check_provider(sources, provider, model)?,
            (None, Some(_)) => bail!("the judge's model is set by TYPESAFE_MODEL"),
        },
    };
    output.print(text, &json)
}

fn set(sources: &Sources, service: Service, from_env: bool) -> anyhow::Result<(String, Value)> {
    let label = service.label();
    let given = sources.given_key(service.key_variable())?;
    // The store is tried first, so that no one types a secret for a store that is not there.
    vault::get(service.key_variable())?;

    let key = if from_env {
        given.clone().with_context(|| format!("{} is not set", service.key_variable()))?.0
    } else {
        Key::new(&typed_key(label).context("the key cannot be read")?).context("nothing was stored")?
    };
    vault::set(service.key_variable(), &key)?;

    let shadowed = match given {
        Some((given, origin)) if given.reveal() != key.reveal() => {
            Some(format!(" The one in {origin} still wins over it."))
        }
        _ => None,
    };
    let text = format!("The {label} key is in the secure store.{}", shadowed.unwrap_or_default());
    Ok((text, json!({"stored": true})))
}

fn typed_key(label: &str) -> io::Result<String> {
    if io::stdin().is_terminal() {
        rpassword::prompt_password(format!("{label} key (hidden): "))
    } else {
        io::read_to_string(io::stdin().take(LONGEST_INPUT))
    }
}

fn status(sources: &Sources, service: Service) -> anyhow::Result<(String, Value)> {
    let stored = if sources.environment_only {
        Err(anyhow::anyhow!("CHESS_KEYS=env turns .env and the secure store off"))
    } else {
        vault::get(service.key_variable())
    };
    let is_stored = matches!(stored, Ok(Some(_)));
    let origin = match sources.given_key(service.key_variable())? {
        Some((_, origin)) => Some(origin),
        None if is_stored => Some(SettingOrigin::Vault),
        None => None,
    };

    let finding = match (origin, stored) {
        (Some(origin), _) if is_stored && origin != SettingOrigin::Vault => {
            format!("from {origin}, which wins over the one in the secure store")
        }
        (Some(origin), _) => format!("from {origin}"),
        (None, Ok(_)) => "not set".into(),
        (None, Err(error)) => format!("not set ({error})"),
    };
    let json = json!({"name": service.key_variable(), "source": origin.map(|origin| origin.to_string()), "stored": is_stored});
    Ok((format!("{} key: {finding}", service.label()), json))
}

fn check(sources: &Sources, service: Service) -> anyhow::Result<(String, Value)> {
    let require_live = |mode: Mode| {
        if mode != Mode::Live {
            bail!(
                "nothing was sent: there is no {} key, or the mock is switched on; see `computer-chess key status`",
                service.label()
            );
        }
        Ok(())
    };
    let runtime = tokio::runtime::Runtime::new()?;
    let reply = if service == Service::Typesafe {
        let judge = sources.judge()?;
        require_live(judge.mode())?;
        runtime.block_on(probe_judge(&judge))?
    } else {
        let planner = sources.planner(Services::new(sources.clone()).into())?;
        require_live(planner.mode())?;
        runtime.block_on(probe_planner(&planner))?
    };
    Ok(answered(reply))
}

fn check_provider(
    sources: Sources,
    provider: Provider,
    model: Option<String>,
) -> anyhow::Result<(String, Value)> {
    let settings = ChatSettings::new(provider, model.as_deref().unwrap_or_default());
    let chat = ChatModel::new(settings, Services::new(sources).into()).map_err(anyhow::Error::msg)?;
    let runtime = tokio::runtime::Runtime::new()?;
    if model.is_none() {
        runtime.block_on(chat.try_key())?;
        return Ok((format!("{} accepts the key.", provider.label()), json!({"accepted": true})));
    }

    let turn = runtime.block_on(chat.wait_for_turn())?;
    let prompt = Prompt::of("Answer with the one word: chess".into());
    let answer = runtime.block_on(chat.ask(turn, &prompt)).map_err(|unanswered| unanswered.0)?;
    Ok(answered(Reply { model: answer.model, usage: answer.usage, content: answer.text.into() }))
}

fn answered(Reply { model, usage, content }: Reply<Value>) -> (String, Value) {
    let text = format!(
        "{model} answered: {content}\n{} tokens in, {} out, {:.6}",
        usage.input_tokens,
        usage.output_tokens,
        Dollars(usage.cost_usd)
    );
    (text, json!({"model": model, "answer": content, "usage": usage}))
}
