//! The built-in rule files and starter scenarios. Internal to Quintain.
