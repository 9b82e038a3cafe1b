//! The characters of `party.csv` and `monsters.csv`.

/// How many, of how many sides, plus what.
#[derive(Clone, Copy, Default)]
pub(super) struct Dice(pub i32, pub i32, pub i32);
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Harm {
    #[default]
    Weapon,
    Fire,
    Cold,
    Radiant,
}
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Save {
    Str,
    Dex,
    #[default]
    Con,
    Wis,
}
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code)] // the rules have riders that these waves do not use
pub(super) enum Rider {
    Prone,
    Paralyse,
    Poison,
}
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Caster {
    Cleric,
    Wizard,
}
#[derive(Clone, Copy, Default)]
pub(super) struct Attack {
    pub times: i32,
    pub to_hit: i32,
    pub damage: Dice,
    pub harm: Harm,
    pub rider: Option<(Rider, i32)>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Kind {
    pub hit_points: i32,
    pub ac: i32,
    pub dex: i32,
    pub saves: [i32; 4],
    pub hero: bool,
    pub humanoid: bool,
    pub back: bool,
    pub ranged: bool,
    pub weakest: bool,
    pub attacks: [Attack; 2],
    pub crit_on: i32,
    pub pack_tactics: bool,
    pub regeneration: i32,
    /// The damage multiplier for each `Harm`, in halves.
    pub halves: [i32; 4],
    pub breath: Option<(Dice, Harm, i32)>,
    pub recharge: i32,
    pub legendary: Attack,
    pub resistances: i32,
    pub level: i32,
    pub hit_die: i32,
    pub con: i32,
    pub surges: i32,
    pub winds: i32,
    pub sneak: Option<Dice>,
    pub uncanny_dodge: bool,
    pub caster: Option<Caster>,
    pub slots: [i32; 3],
    pub spell_dc: i32,
    pub spell_mod: i32,
    pub heal_below: f64,
    pub cure_below: f64,
    pub fireball_at: usize,
    pub short_rest_every: usize,
}

pub(super) fn cast(is_day: bool) -> (Vec<Kind>, Vec<Vec<Kind>>) {
    let hit = |times, to_hit, damage| Attack { times, to_hit, damage, ..Attack::default() };
    let only = |attack| [attack, Attack::default()];
    let base = Kind {
        crit_on: 20,
        halves: [2; 4],
        recharge: 5,
        level: 1,
        hit_die: 8,
        cure_below: -1.0,
        fireball_at: 3,
        short_rest_every: 2,
        ..Kind::default()
    };
    let hero = Kind { hero: true, humanoid: true, weakest: true, level: 5, con: 2, ..base };
    let caster = Kind { slots: [4, 3, 2], spell_dc: 15, spell_mod: 4, ..hero };
    let party = vec![
        Kind {
            hit_points: 44,
            ac: 18,
            dex: 1,
            hit_die: 10,
            saves: [7, 1, 5, 1],
            attacks: only(hit(2, 7, Dice(2, 6, 4))),
            crit_on: 19,
            surges: 1,
            winds: 1,
            ..hero
        },
        Kind {
            hit_points: 38,
            ac: 16,
            dex: 4,
            saves: [0, 7, 2, 1],
            back: true,
            ranged: true,
            attacks: only(hit(1, 7, Dice(1, 8, 4))),
            sneak: Some(Dice(3, 6, 0)),
            uncanny_dodge: true,
            ..hero
        },
        Kind {
            hit_points: 38,
            ac: 18,
            saves: [2, 0, 2, 7],
            attacks: only(hit(1, 5, Dice(1, 6, 2))),
            caster: Some(Caster::Cleric),
            ..caster
        },
        Kind {
            hit_points: 32,
            ac: 15,
            dex: 2,
            hit_die: 6,
            saves: [-1, 2, 2, 4],
            back: true,
            ranged: true,
            attacks: only(Attack { harm: Harm::Fire, ..hit(1, 7, Dice(2, 10, 0)) }),
            caster: Some(Caster::Wizard),
            ..caster
        },
    ];
    let orc = Kind {
        hit_points: 15,
        ac: 13,
        dex: 1,
        saves: [3, 1, 3, 0],
        humanoid: true,
        attacks: only(hit(1, 5, Dice(1, 12, 3))),
        ..base
    };
    let goblin = Kind {
        hit_points: 7,
        ac: 13,
        dex: 2,
        saves: [-1, 2, 0, -1],
        humanoid: true,
        back: true,
        ranged: true,
        attacks: only(hit(1, 4, Dice(1, 6, 2))),
        ..base
    };
    let ghoul = Kind {
        hit_points: 22,
        ac: 12,
        dex: 2,
        saves: [1, 2, 0, 0],
        attacks: only(Attack { rider: Some((Rider::Paralyse, 10)), ..hit(1, 4, Dice(2, 4, 2)) }),
        ..base
    };
    let veteran = Kind {
        hit_points: 58,
        ac: 17,
        dex: 1,
        saves: [3, 1, 2, 0],
        humanoid: true,
        attacks: [hit(2, 5, Dice(1, 8, 3)), hit(1, 5, Dice(1, 6, 3))],
        ..base
    };
    let hound = Kind {
        hit_points: 45,
        ac: 15,
        dex: 1,
        saves: [3, 1, 2, 1],
        attacks: only(hit(1, 5, Dice(3, 6, 2))),
        pack_tactics: true,
        halves: [2, 0, 2, 2],
        breath: Some((Dice(6, 6, 0), Harm::Fire, 12)),
        ..base
    };
    let drake = Kind {
        hit_points: 90,
        ac: 17,
        saves: [4, 3, 6, 3],
        attacks: [hit(2, 7, Dice(2, 6, 4)), hit(1, 7, Dice(2, 10, 4))],
        breath: Some((Dice(6, 8, 0), Harm::Cold, 15)),
        legendary: hit(2, 7, Dice(1, 8, 4)),
        resistances: 1,
        ..base
    };
    (
        party,
        match is_day {
            true => vec![
                [vec![orc; 4], vec![goblin; 3]].concat(),
                vec![ghoul; 4],
                vec![veteran; 2],
                vec![hound],
                vec![drake],
            ],
            false => vec![vec![orc; 6]],
        },
    )
}
