//! Reports drawn from made-up tables, and checked through the files that a user gets.

mod browser;
mod figures;
mod findings;
mod layout;
mod made_up;
mod marks;
mod pages;
mod reading;
mod safety;
mod series;
mod spreads;
