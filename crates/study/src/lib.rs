//! Scenario files, sweeps, statistics and balance analyses. Internal to Quintain.
