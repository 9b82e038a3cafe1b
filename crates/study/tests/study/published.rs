//! Tables as they are published: stat-block forms, other headings, rows that take no part, and other formats.

use std::io::{Cursor, Write};

use quintain_lang::Diagnostic;
use quintain_study::{Options, Study};

use crate::support::{at_start, bundle, refusal, sound, summary};

/// `blow` is the weapon's one roll, and every weapon here has one-sided dice.
const RULES: &str = "
stat armor = 10
stat load = 0
stat hit_points = 1
stat weapon: dice = 1d1
stat chance = 0
stat resist = 0
stat dodge = 0
stat kind: word = \"plain\"
track blow = weapon
track hits = 0
rule under(target) = d100 <= target
on step {
    let odds = chance + 10
    if under(odds) and d100 > 100 * dodge { me.hits += (100 - resist) / 100 }
}";

/// `entry` is the sheet's under `[sheets]`, and `more` follows it.
fn load(entry: &str, file: (&str, &[u8]), who: &str, more: &str) -> Result<Study, Diagnostic> {
    let scenario = format!(
        "fights = 2\nrules.own = 'own.rules'\nsheets.characters = {entry}\n\
         timeline = {{ who = {who}, steps = 1, record = ['armor', 'load', 'hit_points', 'blow', 'chance', \
         'resist', 'dodge', {{ odd = 'kind == \"2 handed\"' }}] }}\n{more}"
    );
    Study::from_bundle(
        &bundle(scenario.as_bytes(), &[("own.rules", RULES.as_bytes()), file]),
        &Options::default(),
    )
}

fn cell(heading: &str, text: &str) -> Result<Study, Diagnostic> {
    let sheet = format!("name,{heading}\none,\"{}\"\n", text.replace('"', "\"\""));
    load("'t.csv'", ("t.csv", sheet.as_bytes()), "'one'", "")
}

#[track_caller]
fn read(study: Result<Study, Diagnostic>, records: &str) -> String {
    let table = summary(&sound(study));
    records.split(' ').flat_map(|record| at_start(&table, record)).collect::<Vec<_>>().join(" ")
}

fn warnings(study: &Study) -> String {
    study.warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn stat_block_forms_give_their_amount() {
    let numbers = [
        ("14 (thick fur)", "14"),
        ("26 (4d8 + 8)", "26"),
        ("26(4d8+8)", "26"),
        ("12 (15 with mage armor)", "12"),
        ("18 (plate + shield)", "18"),
        ("4+", "4"),
        ("4+ (5++)", "4"),
        ("12\"", "12"),
        ("30 ft.", "30"),
        ("30 ft., fly 60 ft.", "30"),
        ("40mm", "40"),
        ("1,5 m", "1.5"),
        ("+5 to hit", "5"),
        ("(+5)", "5"),
        ("1/4", "0.25"),
        ("3/2", "1.5"),
        ("3/6", "0.5"),
        ("½", "0.5"),
        ("¼ lb.", "0.25"),
        ("1½", "1.5"),
        ("1 1/2", "1.5"),
        ("20-1d1", "19"),
        ("NA", "0"),
        ("1/4 (50 XP)", "0.25"),
        ("(12/8)", "1.5"),
        ("armor / 4 + 1", "3.5"),
    ];
    for (text, number) in numbers {
        let study = sound(cell("load", text));
        assert_eq!(warnings(&study), "", "{text}");
        assert_eq!(read(Ok(study), "load"), number, "{text}");
    }
    let dice = [
        ("3d1 piercing", "3"),
        ("3D1 + 2 slashing damage", "5"),
        ("3d1 + armor cold", "13"),
        ("3d1 (4d1)", "3"),
        ("9 (3d1 + 2) fire", "5"),
        ("9 (3d1) fire plus 9 (2d1) cold", "5"),
        ("3d1 fire + 1d1 cold", "4"),
        ("4d1/2", "2"),
    ];
    dice.iter().for_each(|(text, total)| assert_eq!(read(cell("weapon", text), "blow"), *total, "{text}"));
    assert_eq!(read(cell("kind", "2 handed"), "odd"), "1");
}

#[test]
fn a_cell_is_never_quietly_taken_for_arithmetic() {
    for text in [
        "1d10/1d12",
        "1d8+1 / 1d10+1 slashing",
        "+12/+7/+2",
        "+7/+2",
        "2d6/19-20",
        "1d8/20",
        "2-8",
        "1.5-2",
        "1-6/1-6",
        "1d8 or 1d10",
    ] {
        assert!(refusal(cell("weapon", text)).contains("would be worked out as arithmetic"), "{text}");
    }
    for text in ["1/6/2026", "2026-01-06", "6.1.26", "2026-01-06 00:00:00", "6-Jan", "6 Jan"] {
        assert!(refusal(cell("weapon", text)).contains("looks like a date"), "{text}");
    }
    for text in ["2d6 exploding", "5 per level", "1d8 (advantage)", "2(load+1)", "1d6 x2", "1d6+"] {
        assert!(cell("weapon", text).is_err(), "{text}");
    }
    for text in ["20/60", "5/10", "1-5d6", "6d6-4d6", "5d6+3-7d6+3"] {
        assert!(warnings(&sound(cell("load", text))).contains("would be worked out as arithmetic"), "{text}");
    }
    assert!(warnings(&sound(cell("weapon", "10mm dart"))).contains("is read as a flat 10"));
    assert!(warnings(&sound(cell("weapon", "1d1 load"))).contains("if `load` should count"));
    let coins = load("'t.csv'", ("t.csv", b"name,load\none,5 sp\ntwo,2 gp\nthree,1 gp"), "'one'", "");
    assert!(refusal(coins).contains("most of its column in gp"));
}

#[test]
fn a_percentage_follows_the_scale_on_which_the_rules_read_the_stat() {
    for (stat, number) in [("chance", "60"), ("resist", "60"), ("dodge", "0.6"), ("load", "0.6")] {
        assert_eq!(read(cell(stat, "60%"), stat), number, "{stat}");
        let written = format!("characters.two.{stat} = '60%'");
        assert_eq!(read(load("'t.csv'", ("t.csv", b"name,load\none,1"), "'two'", &written), stat), number);
    }
    assert!(warnings(&sound(cell("chance", "50% + armor"))).contains("50% is only 0.5"));
    assert_eq!(warnings(&sound(cell("chance", "5 + armor * 50%"))), "");
    assert!(refusal(cell("armor", "60%")).contains("could be 60 or 0.6"));
    let own =
        load("'t.csv'", ("t.csv", b"name,luck\none,60%"), "'one'", "characters.one.load = 'd100 <= luck'");
    assert!(refusal(own).contains("could be 60 or 0.6"));
}

const BESTIARY: &[u8] = b"Swamp beasts\n\
    habitat,Beast,Plating,HP,Dice,Sides,load,Save,Save,lore\n\
    marsh,hag,12,18,3,1,1,2,3,Can swim\n\
    desert,cat,13,12,2,1,#REF!,2,3,it is (old\n\
    cave,bat,1,1,1,1,1\ncave,bat,2,1,1,1,1\ncave,rat,1,1,1,1,1,1,1,1,stray\ncave,,1,1\n,Total,27,30,,,many\n";
const MAPPED: &str = "{ file = 't.csv', columns = { name = 'Beast', armor = 'plating', hit_points = 4, weapon = '{Dice}d{Sides}' } }";

#[test]
fn columns_map_stats_to_headings_and_only_rows_that_take_part_must_be_sound() {
    let beast = |who, more| load(MAPPED, ("t.csv", BESTIARY), who, more);
    assert_eq!(read(beast("'hag'", ""), "armor hit_points blow load"), "12 18 3 1");
    assert!(warnings(&sound(beast("'hag'", ""))).contains("this row has no name"));
    for (who, cause) in
        [("'cat'", "spreadsheet's error"), ("'bat'", "defined twice"), ("'rat'", "no heading")]
    {
        assert!(refusal(beast(who, "")).contains(cause), "{who}");
    }
    assert!(refusal(beast("'hag'", "characters.hag.load = 'save'")).contains("two columns are headed"));
    assert_eq!(
        read(beast("'cat'", "characters.Cat = { load = 7, resist = 2 }"), "armor load resist"),
        "13 7 2"
    );
    let picked = MAPPED.replace("columns", "where = { plating = '2..' }, columns");
    assert_eq!(read(load(&picked, ("t.csv", BESTIARY), "'bat'", ""), "armor"), "2");
}

#[test]
fn a_character_that_the_scenario_tells_apart_from_a_row_stays_its_own() {
    let study = load(
        "'t.csv'",
        ("t.csv", b"name,load\nOrc,1"),
        "'Orc'",
        "characters.orc = { like = 'Orc', load = 2 }",
    );
    assert_eq!(read(study, "load"), "1");
}

#[test]
fn unread_columns_are_told_at_once_with_an_entry_that_works() {
    let sheet = ("t.csv", &b"name,habitat,Armour,HP,con,lore\nhag,marsh,12,18,3,Can swim"[..]);
    let message = refusal(load("'t.csv'", sheet, "'hag'", ""));
    assert!(
        message.contains("`habitat`, `Armour`, `HP`, `con` and `lore`") && !message.contains("`Can`"),
        "{message}"
    );
    let entry = &message[message.rfind("{ file").expect("an entry to paste")..];
    assert_eq!(read(load(entry, sheet, "'hag'", ""), "armor hit_points"), "12 18");
}

#[test]
fn a_sheet_with_no_headings_takes_those_of_the_scenario() {
    let entry = "{ file = 't.csv', headings = ['', 'name', 'weapon', 'armor'] }";
    let study = load(entry, ("t.csv", b"1,axe,2D1+1,4,x\n2,bow,Special,(3),y"), "'axe'", "");
    assert_eq!(read(study, "blow armor"), "3 4");
}

#[test]
fn a_class_takes_the_row_of_its_level() {
    let sheet = (
        "t.csv",
        &b"Class,Level,Armor,Load\nKnight,1,11,1\nKnight,2-3,12,\nMage,1st,5,\nMage,2nd,6,\nMage,3rd,7,"[..],
    );
    let class = |who, more| load("'t.csv'", sheet, who, more);
    assert_eq!(read(class("'knight'", "sweep.level = '1..3'"), "armor load"), "11 12 12 1 0 0");
    assert_eq!(read(class("'mage'", "sweep.mage.level = [3, 1]"), "armor"), "7 5");
    let pupil = "values.level = 3\ncharacters.pupil = { like = 'mage', level = 'level - 1', load = 9 }";
    assert_eq!(read(class("['mage', 'pupil']", pupil), "Mage.armor pupil.armor pupil.load"), "7 6 9");
    assert!(refusal(class("'mage'", "")).contains("nothing says which to use"));
    assert!(refusal(class("'mage'", "sweep.level = '1..4'")).contains("no row for level 4"));
    let tiers = ("t.csv", &b"name,tier,armor\nguard,green,1\n,elite,2"[..]);
    assert_eq!(
        read(
            load("{ file = 't.csv', by = 'Tier' }", tiers, "'guard'", "sweep.tier = ['elite', 'green']"),
            "armor"
        ),
        "2 1"
    );
}

#[test]
fn json_is_a_list_of_objects_or_objects_by_name() {
    let files = [
        r#"[{"name": "one", "armor": "14 (fur)", "weapon": "2d1"}, {"name": "two", "load": null}]"#,
        r#"{"one": {"Armor": 14, "weapon": "2d1"}, "two": {"load": 1}}"#,
        r#"{"count": 1, "results": [{"weapon": "2d1", "armor": 14.0, "name": "one"}]}"#,
    ];
    for json in files {
        assert_eq!(read(load("'t.json'", ("t.json", json.as_bytes()), "'one'", ""), "armor blow"), "14 2");
    }
    let nested =
        ("t.json", &br#"[{"name": "one", "armor": [{"type": "fur", "value": 14}, {"blow": "2d1"}]}]"#[..]);
    assert!(refusal(load("'t.json'", nested, "'one'", "")).contains("\"armor.1.value\""));
    let entry = "{ file = 't.json', columns = { armor = 'armor.1.value', weapon = 'armor.*.blow' } }";
    assert_eq!(read(load(entry, nested, "'one'", ""), "armor blow"), "14 2");
    assert!(refusal(load("'t.json'", ("t.json", b"[\n{\"name\": }]"), "'one'", "")).contains("t.json:2"));
}

const BOTH: &str = "one.blow two.blow one.chance two.chance one.armor two.armor";

#[test]
fn an_xlsx_is_read_as_it_is_shown() {
    let book = |who| load("'t.xlsx'", ("t.xlsx", include_bytes!("../workbooks/formats.xlsx")), who, "");
    assert_eq!(read(book("['one', 'two']"), BOTH), "2 3 60 9 14 14");
    assert_eq!(read(book("['one', 'two']"), "one.load two.load"), "0.25 3");
    assert!(refusal(book("'three'")).contains("formula, and not its result"));
}

#[test]
fn an_xls_is_read_but_for_what_it_cannot_tell() {
    let book = |who| load("'t.xls'", ("t.xls", include_bytes!("../workbooks/old.xls")), who, "");
    assert_eq!(read(book("['one', 'two']"), BOTH), "2 3 60 9 14 14");
    assert!(refusal(book("'three'")).contains("may be 0.6 or a percentage"));
    assert!(warnings(&sound(book("'five'"))).contains("even if it is shown as dice"));
    assert!(refusal(book("'four'")).contains("formula, and not its result"));
}

#[test]
fn an_ods_is_read_as_it_is_shown_and_its_repeats_are_bounded() {
    let text = |text: &str| format!("<t:table-cell><x:p>{text}</x:p></t:table-cell>");
    let value = |kind: &str, value: &str, shown: &str| {
        format!("<t:table-cell o:value-type='{kind}' o:value='{value}'><x:p>{shown}</x:p></t:table-cell>")
    };
    let merged = value("float", "14", "14").replace(" o:value=", " t:number-rows-spanned='2' o:value=");
    let book = |last: &str| {
        let rows = [
            ["Name", "Weapon", "Chance", "Armor"].map(text).concat(),
            [text("one"), value("float", "2", "2d1"), value("percentage", "0.6", "60 %"), merged.clone()]
                .concat(),
            [
                text("two"),
                text("3d1<x:s/>fire"),
                value("float", "9", "9,00"),
                "<t:covered-table-cell/>".into(),
            ]
            .concat(),
        ];
        let space = "urn:oasis:names:tc:opendocument:xmlns";
        let content = format!(
            "<o:document xmlns:o='{space}:office:1.0' xmlns:t='{space}:table:1.0' xmlns:x='{space}:text:1.0'>\
             <t:table t:name='Sheet1'>{}<t:table-row t:number-rows-repeated='1000000'>\
             <t:table-cell t:number-columns-repeated='400'>{last}</t:table-cell></t:table-row></t:table></o:document>",
            rows.map(|row| format!("<t:table-row>{row}</t:table-row>")).concat()
        );
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file("content.xml", zip::write::SimpleFileOptions::default()).expect("a part");
        archive.write_all(content.as_bytes()).expect("it is written");
        load("'t.ods'", ("t.ods", archive.finish().expect("a workbook").get_ref()), "['one', 'two']", "")
    };
    assert_eq!(read(book(""), BOTH), "2 3 60 9 14 14");
    assert!(refusal(book("<x:p>1</x:p>")).contains("too many cells"));
}
