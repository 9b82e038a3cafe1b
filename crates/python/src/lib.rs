//! The native half of Quintain's Python package.
