//! A digest of all that decides a cell's results, so that stored progress is never used when stale.

use quintain_results::{About, FORMAT_VERSION};
use sha2::{Digest, Sha256};

use crate::input::text::decode;
use crate::scenario::Scenario;
use crate::sweep::overrides::Options;

/// Keys that change no fight. With more `fights`, those already played still count.
const HARMLESS: [&str; 7] = ["fights", "title", "question", "plot", "report", "expect", "claim"];

/// `columns` stands for what the harmless keys can still decide, such as which figures are gauged.
pub(crate) fn fingerprint(scenario: &Scenario, options: &Options, about: &About, columns: &[&str]) -> String {
    let mut digest = Sha256::new();
    let mut add = |bytes: &[u8]| {
        digest.update((bytes.len() as u64).to_le_bytes());
        digest.update(bytes);
    };
    add(format!("{} {FORMAT_VERSION} {} {}", about.version, scenario.seed, scenario.exact).as_bytes());
    let matters = |key: &str| !HARMLESS.contains(&key) && key != "seed";
    for field in scenario.document.fields().iter().filter(|field| matters(&field.name)) {
        add(field.name.as_bytes());
        add(field.node.to_json().to_string().as_bytes());
    }
    let keyed = |set: &&String| matters(set.split(['=', '.']).next().unwrap_or(set).trim());
    options.set.iter().filter(keyed).for_each(|set| add(set.as_bytes()));
    let bundle = scenario.files.bundle();
    for (name, bytes) in bundle.files.iter().filter(|(name, _)| **name != bundle.scenario) {
        add(name.as_bytes());
        // Machines that share a study may have checked it out with different line ends.
        add(decode(bytes).as_ref().map_or(bytes, String::as_bytes));
    }
    about.rules.iter().flat_map(|(name, text)| [name, text]).for_each(|text| add(text.as_bytes()));
    columns.iter().for_each(|column| add(column.as_bytes()));
    digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
