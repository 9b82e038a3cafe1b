//! Results to and from Parquet. Internal to Quintain.
