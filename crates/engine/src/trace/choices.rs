//! Tells of a choice: what was picked, and what each option was worth.

use crate::best::Policy;
use crate::ir::{Situation, each_option};
use crate::{Method, Setup, Side};

/// `fighters` are their names, by number.
pub(super) fn tell(
    setup: &Setup,
    policy: &Policy,
    fighters: &[(String, Side)],
    situation: &Situation,
    picked: u32,
) -> String {
    let (plan, who) = (situation.plan, situation.who());
    let (choice, squad) = (&plan.choices[situation.choice], plan.roster.squad_of(who));
    let name = |place| choice.names.name(squad, situation.option(place), fighters);
    let told = format!("{} chooses {} for {}", fighters[who as usize].0, name(picked), choice.name);
    let Some(worths) = policy.worths(situation) else { return told };
    let is_score = setup.best.goals[situation.side() as usize].is_none();
    let about = if policy.method() == Method::Learned { "about " } else { "" };
    let worth = |(place, worth): (u32, f32)| match is_score {
        true => format!("{} {about}{:.2}%", name(place), 100.0 * worth.clamp(0.0, 1.0)),
        false => format!("{} {about}{worth:.3}", name(place)),
    };
    let worths: Vec<_> = each_option(situation.options()).zip(worths).map(worth).collect();
    format!("{told} ({}: {})", if is_score { "score" } else { "goal" }, worths.join(", "))
}
