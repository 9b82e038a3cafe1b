//! The built-in games, played as scenarios and compared with answers worked out another way.

mod cardio;
mod combat;
mod effects;
mod fifth_edition;
mod growth;
mod health;
mod language;
mod lists;
mod moments;
mod muscle;
mod other_games;
mod play;
mod reference;
mod shipped;
mod tables;
