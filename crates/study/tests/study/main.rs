//! Scenarios as users write them, from text to tables.

mod balance;
mod broken;
mod characters;
mod files;
mod fuzz;
mod progress;
mod published;
mod rounds;
mod sheets;
mod support;
mod sweeps;
mod tables;
