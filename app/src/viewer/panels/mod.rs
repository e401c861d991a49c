//! What sits beside the board.

mod advice;
mod controls;
mod dialog;
mod entry;
mod eval_bar;
mod export;
pub mod icons;
mod invitations;
mod jev;
pub mod model;
mod move_list;
mod navigation;
mod offers;
mod player;
mod prompts;
mod remark;
mod rematch;
mod review;
mod role;
mod settings;
mod start_form;
mod status;

pub use advice::Advice;
pub use controls::Controls;
pub use entry::Entry;
pub use eval_bar::{EvalGauge, bar_of, gauge};
pub use export::Export;
pub use invitations::Invitations;
pub use model::{ModelAccount, has_model};
pub use move_list::MoveSheet;
pub use navigation::{Navigation, is_meant_elsewhere};
pub use offers::Offers;
pub use player::{PlayerCard, hints};
pub use prompts::Prompts;
pub use remark::remark;
pub use review::{ReviewGraph, ReviewPanel};
pub use role::{LINKS_FRAGMENT, RoleBar};
pub use settings::sound_switch;
pub use start_form::{FormValues, StartForm, looks_like_fen};
pub use status::StatusLine;

pub use self::jev::{JevPanel, mock_label};
