//! The built-in rule files and starter scenarios. Internal to Quintain.

use std::borrow::Cow;
use std::sync::LazyLock;

/// Pairs each name with the text of `rules/NAME.rules`.
macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../rules/", $name, ".rules")))),*]
    };
}

const MODULES: &[(&str, &str)] = embedded![
    "5e",
    "actions",
    "armor-wear",
    "best-target",
    "cardio",
    "caustic",
    "core",
    "d20",
    "damage",
    "era",
    "exploding-dice",
    "exponential-growth",
    "healing",
    "hit-points",
    "linear-growth",
    "logarithmic-growth",
    "mana",
    "mana-sword",
    "modifier-deck",
    "muscle",
    "opposed-roll",
    "pain-threshold",
    "percentile",
    "retraining",
    "risk",
    "spells",
    "success-pool",
    "sudden-death",
    "summed-soak",
    "symbol-dice",
    "trauma",
    "volley",
    "weapon-switch",
    "wounds",
    "xp-tax",
];

/// The text of the built-in module with this name.
pub fn module(name: &str) -> Option<&'static str> {
    modules().find(|&(known, _)| known == name).map(|(_, text)| text)
}

/// Every built-in module's name and text, in alphabetical order.
pub fn modules() -> impl Iterator<Item = (&'static str, &'static str)> {
    static TEXTS: LazyLock<Vec<Cow<str>>> =
        LazyLock::new(|| MODULES.iter().map(|(_, text)| with_unix_line_ends(text)).collect());
    MODULES.iter().zip(&*TEXTS).map(|((name, _), text)| (*name, &**text))
}

/// Git may check files out with CRLF, and a study's fingerprint covers the text of its modules.
fn with_unix_line_ends(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

/// A commented scenario to start from, which loads `rule_file` if there is one.
///
/// The path is written as the scenario should name it, and should hold [`STARTER_RULES`].
pub fn starter_scenario(rule_file: Option<&str>) -> String {
    const PLACE: &str = "# house = \"my.rules\"   # a rule file of your own, beside this one";
    let scenario = include_str!("../starter/scenario.toml");
    let Some(path) = rule_file else { return scenario.to_owned() };
    let quoted = path.replace('\\', "\\\\").replace('"', "\\\"");
    scenario.replace(PLACE, &format!("house = \"{quoted}\"   # your own rules, beside this file"))
}

/// A commented rule file to start from.
pub const STARTER_RULES: &str = include_str!("../starter/house.rules");

#[cfg(test)]
mod tests {
    #[test]
    fn a_checkout_with_crlf_gives_the_same_modules() {
        for (name, text) in super::modules() {
            assert_eq!(super::with_unix_line_ends(&text.replace('\n', "\r\n")), text, "{name}");
        }
    }
}
