//! Figures and documents, drawn from a study's tables. Internal to Quintain.
