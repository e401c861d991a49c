//! `maia:RATING`: the move that a lichess player of that rating would likeliest make, with no search.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use futures::{FutureExt, TryFutureExt, future::BoxFuture};
use game::{Amendment, Game, MaiaRating, MoveReport, PlayerSpec, SpecError, Variant};
use jev::play::seeded_rng;
use rand::seq::IndexedRandom;
use shakmaty::{Color, Move};
use wire::{ArgumentInfo, KindInfo, OptionInfo};

use crate::{
    DrawAnswer, Fault, Meter, Player, PlayerKind, Priority, Ready, Registry, Resources, Turn, Version,
    maia_files::MaiaWeights, own_search,
};

const TEMPERATURE: OptionInfo = OptionInfo::new(
    "temperature",
    "0 plays the likeliest move, 1 draws by the policy, and up to 10 is ever wilder",
);
const WEIGHTS: OptionInfo =
    OptionInfo::new("weights", "A file with another network of Maia's kind").for_the_operator();
const HOTTEST: f32 = 10.0;

/// Against a person the likeliest move would give the same opening in every game, so this many plies are drawn.
const VARIED_PLIES: usize = 10;
/// Those plies are drawn only from moves that are at least this likely, relative to the likeliest, and so are not
/// blunders.
const USUAL_ENOUGH: f32 = 0.1;

pub struct Maia;

struct Seated {
    rating: MaiaRating,
    temperature: Option<f32>,
    own_weights: Option<PathBuf>,
    resources: Arc<Resources>,
}

/// How a move is chosen from the policy.
#[derive(Debug, Clone, Copy)]
enum Manner {
    Likeliest,
    VariedOpening,
    Drawn { temperature: f32 },
}

impl PlayerKind for Maia {
    fn describe(&self) -> KindInfo {
        let examples = MaiaRating::ALL.iter().map(MaiaRating::to_string).collect();
        KindInfo {
            id: "maia",
            label: "Maia, by CSSLab: a network that plays as lichess players of a rating do",
            argument: Some(ArgumentInfo { name: "RATING", examples, is_path: false }),
            options: vec![TEMPERATURE, WEIGHTS],
            ..KindInfo::default()
        }
    }

    fn build(&self, spec: &PlayerSpec, registry: &Registry) -> Result<Arc<dyn Player>, SpecError> {
        let read_temperature = |text: &str| {
            let temperature = text.parse().ok().filter(|number| (0.0..=HOTTEST).contains(number));
            temperature
                .ok_or_else(|| spec.error(format!("its temperature must be a number from 0 to {HOTTEST}")))
        };
        Ok(Arc::new(Seated {
            rating: spec.argument().parse().map_err(|fault| spec.error(fault))?,
            temperature: spec.option(TEMPERATURE.id).map(read_temperature).transpose()?,
            own_weights: spec.option(WEIGHTS.id).map(PathBuf::from),
            resources: registry.resources.clone(),
        }))
    }

    fn typed_in(&self, spec: PlayerSpec, folder: &Path) -> PlayerSpec {
        let Some(path) = spec.option(WEIGHTS.id) else { return spec };
        let options = vec![(WEIGHTS.id.into(), folder.join(path).display().to_string())];
        spec.amended(&Amendment { options, ..Amendment::default() })
    }
}

impl Seated {
    fn weights(&self) -> Result<Arc<MaiaWeights>, Fault> {
        match &self.own_weights {
            Some(path) => self.resources.maia.load_own(path),
            None => self.resources.maia.load(self.rating),
        }
    }

    fn manner(&self, game: &Game) -> Manner {
        let meets_a_person = game.seats()[!game.turn()].kind().plays_at_board();
        match self.temperature {
            Some(temperature) if temperature > 0.0 => Manner::Drawn { temperature },
            None if meets_a_person && game.log().len() < VARIED_PLIES => Manner::VariedOpening,
            _ => Manner::Likeliest,
        }
    }

    async fn get_ready(&self, turn: Turn) -> Result<Ready, Fault> {
        check_variant(turn.game.variant())?;
        let weights = self.weights()?;
        let core = self.resources.core(turn.priority).await?;
        let manner = self.manner(&turn.game);
        let seed = format!("{} {}", turn.seed(), turn.game.log().len());
        let think = move |_: &dyn Fn() -> bool| manner.choose(&policy(&weights, &turn.game), &seed);
        Ok(Ready::new(|_| core.run(think).map_ok(|played| (played, MoveReport::default()))))
    }
}

impl Manner {
    /// Chooses a move from `policy`, which has the likeliest move first.
    fn choose(self, policy: &[(Move, f32)], seed: &str) -> Option<Move> {
        let &(likeliest, highest) = policy.first()?;
        let weight = |&(_, chance): &(Move, f32)| match (self, chance / highest) {
            (Self::Drawn { temperature }, share) => share.powf(1.0 / temperature),
            (_, share) if share >= USUAL_ENOUGH => share,
            _ => 0.0,
        };
        match self {
            Self::Likeliest => Some(likeliest),
            _ => policy.choose_weighted(&mut seeded_rng(seed), weight).ok().map(|&(played, _)| played),
        }
    }
}

fn policy(weights: &MaiaWeights, game: &Game) -> Vec<(Move, f32)> {
    let moves: Vec<_> = game.log().after(0).map(|ply| ply.played).collect();
    weights.network.policy(game.log().start(), &moves)
}

fn check_variant(variant: Variant) -> Result<(), Fault> {
    if variant.is_standard() {
        Ok(())
    } else {
        Err(Fault::Unfit("Maia cannot play Chess960: it has learnt only standard chess".into()))
    }
}

impl Resources {
    /// How likely a lichess player of this rating is to make each legal move, the likeliest first.
    pub async fn human_moves(&self, rating: MaiaRating, game: Game) -> Result<Vec<(Move, f32)>, Fault> {
        check_variant(game.variant())?;
        let weights = self.maia.load(rating)?;
        // The analysis board's own cores are held by Stockfish for many seconds, and this takes a moment.
        self.core(Priority::Attended).await?.run(move |_| Some(policy(&weights, &game))).await
    }
}

impl Player for Seated {
    fn check(&self) -> Result<(), Fault> {
        self.weights().map(drop)
    }

    fn version(&self) -> BoxFuture<'_, Result<Version, Fault>> {
        // The rating names the makers' network, since its checksum is fixed.
        let version = |weights: Arc<MaiaWeights>| match self.own_weights {
            Some(_) => Version::Program { name: String::new(), sha256: weights.sha256[..12].into() },
            None => Version::Plain,
        };
        std::future::ready(self.weights().map(version)).boxed()
    }

    fn vet(&self, variant: Variant) -> BoxFuture<'_, Result<(), Fault>> {
        std::future::ready(check_variant(variant)).boxed()
    }

    fn prepare(&self, turn: Turn) -> BoxFuture<'_, Result<Ready, Fault>> {
        self.get_ready(turn).boxed()
    }

    fn answer_draw(&self, turn: Turn, color: Color, _: Meter) -> BoxFuture<'_, Result<DrawAnswer, Fault>> {
        async move {
            let accepts = own_search::takes_draw(&self.resources, &turn, color).await?;
            Ok(DrawAnswer { accepts, grounds: None })
        }
        .boxed()
    }
}
