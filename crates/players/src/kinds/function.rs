//! `function:ID`: a function of the program that has started this one, as the Python module does.

use std::{sync::Arc, time::Instant};

use futures::{FutureExt, future::BoxFuture};
use game::{Game, PlayerSpec, SpecError, Variant, uci, write_fen};
use models::chat::Answer;
use shakmaty::{Color, Position};
use wire::{ArgumentInfo, KindInfo};

use crate::{
    Call, Caller, Choice, Cost, DrawAnswer, Failure, Fault, Meter, Player, PlayerKind, Ready, Registry,
    Resources, Turn, Version,
    asking::{PROMPT, Questioner, movetext_to_continue},
    label, own_search,
};

pub struct Function;

#[derive(Clone)]
struct Callee {
    id: String,
    label: String,
    /// It only reads the replies, since a function is given the position itself.
    questioner: Questioner,
    resources: Arc<Resources>,
}

impl PlayerKind for Function {
    fn describe(&self) -> KindInfo {
        KindInfo {
            id: "function",
            label: "A function, given to the Python module",
            argument: Some(ArgumentInfo { name: "ID", examples: Vec::new(), is_path: true }),
            options: vec![PROMPT],
            gives_scores: false,
        }
    }

    fn build(&self, spec: &PlayerSpec, registry: &Registry) -> Result<Arc<dyn Player>, SpecError> {
        let resources = registry.resources.clone();
        let questioner = Questioner::of(spec, &resources)?;
        Ok(Arc::new(Callee { id: spec.argument().into(), label: label(spec), questioner, resources }))
    }
}

impl Player for Callee {
    fn check(&self) -> Result<(), Fault> {
        self.caller().map(drop)
    }

    fn version(&self) -> BoxFuture<'_, Result<Version, Fault>> {
        std::future::ready(self.check().map(|()| Version::Plain)).boxed()
    }

    fn cost(&self) -> Cost {
        Cost::Unknown
    }

    fn prepare(&self, turn: Turn) -> BoxFuture<'_, Result<Ready, Fault>> {
        let callee = self.clone();
        std::future::ready(Ok(Ready::new(move |meter| callee.choose(turn, meter)))).boxed()
    }

    fn answer_draw(&self, turn: Turn, color: Color, _: Meter) -> BoxFuture<'_, Result<DrawAnswer, Fault>> {
        own_search::answer_draw(&self.resources, turn, color).boxed()
    }
}

impl Callee {
    fn caller(&self) -> Result<&dyn Caller, Fault> {
        self.resources.caller().ok_or_else(|| {
            let advice = "to go on with its run, repeat the call in Python with resume=True";
            Fault::Unfit(format!(
                "{} is a function, and plays only through the Python module; {advice}",
                self.label
            ))
        })
    }

    /// A call is heard out, even past its deadline: it cannot be interrupted, and may end in an exception.
    async fn choose(self, turn: Turn, meter: Meter) -> Choice {
        let began = Instant::now();
        let reply = self.caller()?.ask(self.call(&turn.game));
        let request = async move {
            let Some(reply) = reply.await else {
                return (None, Err(Failure::Lasting(format!("the function {} gave no answer", self.label))));
            };
            let fen = write_fen(turn.game.position());
            let (expense, verdict) =
                self.questioner.judge(&turn, &fen, Answer::unpriced(reply), began.elapsed());
            (Some(expense), Ok(verdict))
        };
        meter.keep(request).await?.into_choice()
    }

    fn call(&self, game: &Game) -> Call {
        let log = game.log();
        let position = game.position();
        let mut legal_moves: Vec<_> =
            position.legal_moves().iter().map(|&legal| uci(position, legal)).collect();
        legal_moves.sort();
        Call {
            function: self.id.clone(),
            fen: write_fen(position),
            start_fen: write_fen(log.start()),
            moves: log.after(0).map(|ply| uci(position, ply.played)).collect(),
            pgn: movetext_to_continue(log),
            color: position.turn().into(),
            legal_moves,
            chess960: !Variant::of(position).is_standard(),
            refusals: game.own_refusals().filter_map(|(_, dialogue)| dialogue.objection.clone()).collect(),
        }
    }
}
