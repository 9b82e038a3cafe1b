//! Scenarios as users write them, from text to tables.

mod balance;
mod best;
mod bestiary;
mod broken;
mod characters;
mod files;
mod fuzz;
mod growth;
mod misreadings;
mod progress;
mod projects;
mod published;
mod rounds;
mod series;
mod sheets;
mod stages;
mod support;
mod sweeps;
mod tables;
mod tactics;
