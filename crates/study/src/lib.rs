//! Scenario files, sweeps, statistics and balance analyses. Internal to Quintain.

mod analyses;
mod cast;
mod checks;
mod input;
mod limits;
mod lint;
mod rules;
mod scenario;
mod schema;
mod setup;
pub mod statistics;
mod study;
mod sweep;

pub use analyses::Verdict;
pub use analyses::progress::Progress;
pub use checks::diff::{COMPARED, Comparison, compare};
pub use input::archive::unpack;
pub use input::files::{Bundle, read_text};
pub use input::text::decode;
pub use quintain_engine::{Stop, Watch};
pub use rules::check_rules;
pub use schema::SCHEMA;
pub use study::preview::{SheetMember, SheetPreview, preview_sheet, sheet_members, sheet_tabs};
pub use study::{Study, watched_paths};
pub use sweep::overrides::Options;
