//! Signs: the numbers that a player could go by, such as their own hit points or their enemy's.

use std::collections::BTreeMap;

use quintain_lang::program::Owner;
use quintain_lang::{Purpose, Source, Span};

use crate::ir::{ArrayId, Bits, Choice, Kind, Plan, Situation, real};
use crate::{Play, Setup, Side};

/// The most signs that are of particular fighters.
const OF_MEMBERS: usize = 64;

/// Arrays go by their places among those in view, and so do the rows of those that are shared.
#[derive(Clone)]
enum Place {
    Own(usize),
    /// That of the first enemy who is standing.
    Enemy(usize),
    /// By how much the chooser's is over that enemy's.
    Lead(usize),
    /// A `let`, with its place among the values in view at each choice.
    Let(Vec<Option<usize>>),
    Member(usize, Side, i64),
    Fight(usize),
    /// With whether it is the enemy's side.
    Side(usize, bool),
    Standing {
        of_enemies: bool,
    },
    Round,
    Encounter,
}

#[derive(Clone)]
pub(super) struct Sign {
    place: Place,
    pub kind: Kind,
    /// In words, unless it means nothing to a reader.
    pub name: Option<String>,
    /// As a stat's formula would read it, if one can.
    pub formula: Option<String>,
}

impl Sign {
    pub(super) fn is_round(&self) -> bool {
        matches!(self.place, Place::Round)
    }

    /// Such a sign only follows from two others.
    pub(super) fn is_lead(&self) -> bool {
        matches!(self.place, Place::Lead(_))
    }

    pub(super) fn is_let(&self) -> bool {
        matches!(self.place, Place::Let(_))
    }
}

pub(super) fn number(kind: Kind, bits: Bits) -> f64 {
    if kind == Kind::Real { real(bits) } else { bits as f64 }
}

/// Those that a fighter of one side has.
pub(super) fn signs(setup: &Setup, plan: &Plan, side: Side) -> Vec<Sign> {
    let (program, mut signs) = (&setup.program, Vec::new());
    let is_value = |name: &str| program.values.iter().any(|value| value == name);
    let is_taken = |name: &str| {
        is_value(name)
            || program.stat_named(name).is_some()
            || program.tracks.iter().any(|track| track.name == name)
    };
    let mut add = |place, kind, name: Option<String>, formula: Option<String>| {
        let is_sound = |text: &String| {
            program.formula(&Span::whole(&Source::new("sign", text.as_str())), Purpose::Stat).is_ok()
        };
        let name = name.filter(|_| kind != Kind::Fighter);
        signs.push(Sign {
            place,
            kind,
            formula: formula.filter(|text| name.is_some() && is_sound(text)),
            name,
        });
    };
    let (enemy, has_enemy) =
        (if is_taken("enemy") { "first(enemies(me))" } else { "enemy" }, !plan.roster.line_ups[1].is_empty());
    let track =
        |array: ArrayId| program.tracks.iter().position(|it| *it.name == *plan.code.arrays[array].name);
    let about = |array| (track(array).and_then(|it| program.written_track(it)), plan.code.arrays[array].kind);
    let mut add_both = |[own, other]: [Place; 2], (name, kind): (Option<String>, Kind)| {
        let mine = name.as_ref().map(|name| if is_value(name) { format!("me.{name}") } else { name.clone() });
        add(own, kind, name.clone(), mine);
        if has_enemy {
            let words = name.as_ref().map(|name| format!("the enemy's {name}"));
            add(other, kind, words, name.map(|name| format!("{enemy}.{name}")));
        }
    };
    for (place, &array) in plan.seen.by_fighter.iter().enumerate().skip(1) {
        add_both([Place::Own(place), Place::Enemy(place)], about(array));
    }
    let (mut first, mut of_fight) = (0, Vec::new());
    for &array in &plan.seen.shared {
        let rows = plan.code.arrays[array].rows as usize;
        match track(array).map(|track| program.tracks[track].owner) {
            Some(Owner::Side) => add_both([false, true].map(|other| Place::Side(first, other)), about(array)),
            _ => of_fight.extend((first..first + rows).map(|row| (row, about(array)))),
        }
        first += rows;
    }
    for (row, (name, kind)) in of_fight {
        add(Place::Fight(row), kind, name.clone(), name.filter(|name| !is_value(name)));
    }
    let in_view = || plan.choices.iter().flat_map(|choice| &choice.lets).filter(|it| it.place.is_some());
    for (name, kind) in BTreeMap::from_iter(in_view().map(|it| (&it.name, it.kind))) {
        let place =
            |choice: &Choice| choice.lets.iter().rfind(|it| it.name == *name && it.kind == kind)?.place;
        add(Place::Let(plan.choices.iter().map(place).collect()), kind, Some(name.clone()), None);
    }
    for (place, &array) in plan.seen.by_fighter.iter().enumerate().skip(1).filter(|_| has_enemy) {
        if let (Some(name), Kind::Whole) = about(array) {
            let formula = format!("{}{name} - {enemy}.{name}", if is_value(&name) { "me." } else { "" });
            add(Place::Lead(place), Kind::Whole, Some(format!("the lead in {name}")), Some(formula));
        }
    }
    let mut add_count = |place, name: &str, formula: &str| {
        add(place, Kind::Whole, Some(name.into()), (!is_taken(formula)).then(|| formula.into()));
    };
    match setup.play {
        Play::Fight { .. } => add_count(Place::Round, "the round", "round"),
        Play::Timeline { .. } => add_count(Place::Round, "the step", "step"),
    }
    if plan.encounters > 1 {
        add_count(Place::Encounter, "the encounter", "encounter");
    }
    if plan.roster.widest() == 1 {
        return signs;
    }
    add_count(Place::Standing { of_enemies: false }, "the number of allies standing", "count(allies(me))");
    add_count(Place::Standing { of_enemies: true }, "the number of enemies standing", "count(enemies(me))");
    let (names, sizes) = (setup.fighter_names(), [plan.roster.first_of_b() - 1, plan.roster.widest()]);
    let members = [other(side), side]
        .into_iter()
        .flat_map(|side| (0..sizes[side as usize]).map(move |place| (side, place)));
    let arrays = plan.seen.by_fighter.iter().enumerate();
    for ((array, &id), (side, place)) in
        arrays.flat_map(|array| members.clone().map(move |member| (array, member))).take(OF_MEMBERS)
    {
        let who =
            plan.roster.line_ups[side as usize].clone().nth(place as usize).filter(|_| plan.waves() == 1);
        let (track, kind) = if array == 0 { (Some("standing".into()), Kind::Truth) } else { about(id) };
        let name = who.zip(track).map(|(who, track)| format!("{}'s {track}", names[who as usize].0));
        add(Place::Member(array, side, place), kind, name, None);
    }
    signs
}

fn other(side: Side) -> Side {
    if side == Side::A { Side::B } else { Side::A }
}

/// What each sign shows in a situation.
pub(super) fn read<'a>(signs: &'a [Sign], situation: &'a Situation) -> impl Iterator<Item = f64> + 'a {
    let ((row, shared), side) = (situation.rows(), situation.side());
    let enemy = situation.line_up(other(side)).find(|&who| row(0, who) != 0).unwrap_or(0);
    signs.iter().map(move |sign| {
        let bits = match sign.place {
            Place::Own(array) => row(array, situation.who()),
            Place::Enemy(array) => row(array, enemy),
            Place::Lead(array) => row(array, situation.who()).saturating_sub(row(array, enemy)),
            Place::Let(ref places) => {
                places[situation.choice.index()].map_or(0, |place| situation.values()[place])
            }
            Place::Member(array, side, place) => {
                row(array, situation.line_up(side).nth(place as usize).unwrap_or(0))
            }
            Place::Fight(place) => shared[place],
            Place::Side(_, true) if enemy == 0 => 0,
            Place::Side(first, is_other) => shared[first + usize::from((side == Side::B) != is_other)],
            Place::Standing { of_enemies } => {
                situation.line_up(if of_enemies { other(side) } else { side }).map(|who| row(0, who)).sum()
            }
            Place::Round => situation.round.into(),
            Place::Encounter => situation.encounter.into(),
        };
        number(sign.kind, bits)
    })
}
