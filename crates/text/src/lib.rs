//! What every crate's messages do alike with a user's text. Internal to Quintain.

/// Comparing long texts with thousands of names would take minutes, and no name is so long.
const LONGEST: usize = 100;

/// The known name that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    if length > LONGEST {
        return None;
    }
    let allowed = (length / 3).max(1);
    known
        .into_iter()
        .filter(|name| name.chars().count().abs_diff(length) <= allowed)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

/// "did you mean `x`?", if any known name is close to `typed`.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(typed, known).map(|name| format!("did you mean `{name}`?"))
}

#[test]
fn only_a_near_name_is_offered() {
    let known = ["stamina", "win_a", "win_b"];
    let offered = ["Stamnia", "win_aa", "skill", ""].map(|typed| closest(typed, known));
    assert_eq!(offered, [Some("stamina"), Some("win_a"), None, None]);
}
