//! The real binary and the real engines, as clients meet them.

mod harness;
mod stand_in;

mod analysis;
mod bad_requests;
mod bargaining;
mod chess960;
mod clocks;
mod engines;
mod games;
mod jev;
mod keys;
mod lab;
mod limits;
mod llm;
mod maia_player;
mod network;
mod packaging;
mod playing;
mod private_games;
mod seats;
mod site;
mod storage;
mod transcripts;
