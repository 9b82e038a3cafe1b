//! Characters and items from sheets, saved in the ways that people save them.

use std::io::{Cursor, Write};

use quintain_lang::Diagnostic;
use quintain_study::{Options, Study};

use crate::support::{at_start, bundle, refusal, sound, summary};

pub(crate) const SCENARIO: &str = r#"
rules = { health = "hit-points", fatigue = "muscle" }
sheets = { characters = "party", items = "gear.csv" }
timeline = { who = ["zoë", "old_tom"], steps = 1, record = ["hit_points", "encumbrance", "Kh"] }
"#;
pub(crate) const GEAR: &[u8] = b"Item,Set Hit Points,Encumbrance,Price (gp)\nPack,,0.25,2\nCharm,1500,,\n";
pub(crate) const PARTY: &str =
    "name,hit_points,encumbrance,Kh,gear\nzoë,21,0.5,3,\nold_tom,9,,2,\"pack, charm\"\n";

fn load(party: impl AsRef<[u8]>) -> Result<Study, Diagnostic> {
    Study::from_bundle(
        &bundle(SCENARIO.as_bytes(), &[("party", party.as_ref()), ("gear.csv", GEAR)]),
        &Options::default(),
    )
}

#[track_caller]
fn assert_clean(party: &[u8]) {
    let study = sound(load(party));
    let table = summary(&study);
    let stats: Vec<String> =
        study.about().records.iter().flat_map(|record| at_start(&table, record)).collect();
    assert_eq!(stats, ["21", "1500", "0.5", "0.25", "3", "2"], "{}", String::from_utf8_lossy(party));
}

#[test]
fn a_csv_sheet_is_read_however_it_was_saved() {
    let sheets = [
        PARTY,
        "name;hit_points;encumbrance;Kh;gear\r\nzoë;21;0,5;3;\r\nold_tom;9;;2;pack, charm\r\n",
        "sep=;\nname;hit_points;encumbrance;Kh;gear\nzoë;21,00;50%;+3;-\nold_tom;9;n/a;2;pack + charm\n",
        "name\thit_points\tencumbrance\tKh\tgear\nzoë\t21\t.5\t3\nold_tom\t9\t\t2\tpack; charm",
        "Our party, spring campaign\n\n,,,\n, NAME , Hit Points ,ENCUMBRANCE,kh,Gear,Notes\n\n, Zoë , 21 ,0.5,3,,\"brave,\nbold\"\n\
         ,Veterans\n,Old Tom,9,,2,\"Pack,Charm\",\n,,,,\n,Figures as of May\n",
        "Held,Hit points,Encumbrance,KH,Gear,# page\nzoë,\"=\"\"21\"\"\",\"0,5\",'3,,12\n# old_tom,1\nold_tom,9,,2,pack|charm,x\n",
        "Name,Zoë,Old Tom\nHit points,21,9\nEncumbrance,0.5,\nKh,3,2\nGear,,\"pack, charm\"\n",
        "\"name|hit_points|encumbrance|Kh|gear\"\n\"zoë|21|0.5|3\"\"|\"\n\"old_tom|9||2|pack,charm\"\n",
        ",name,hit_points,encumbrance,Kh,gear\n0,zoë,21,0.5,3,\n1,old_tom,9,,2,pack+charm\n",
    ];
    sheets.iter().for_each(|sheet| assert_clean(sheet.as_bytes()));
    assert_clean(&PARTY.chars().map(|letter| letter as u8).collect::<Vec<_>>());
}

#[test]
fn a_number_that_could_be_read_two_ways_is_settled_by_its_neighbours_or_refused() {
    let sheet = |hit_points: &str, load: &str| {
        format!("name;hit_points;encumbrance\nzoë;{hit_points};{load}\nold_tom;9;0")
    };
    let read = |hit_points, other| {
        at_start(&summary(&sound(load(sheet(hit_points, other)))), "zoë.hit_points").concat()
    };
    assert_eq!([read("1.500", "0,5"), read("1,500", "0,5"), read("1,500", "0.5")], ["1500", "1.5", "1500"]);
    assert_eq!([read("１ ５００", "0"), read("1.500,25", "0")], ["1500", "1500.25"]);
    assert!(refusal(load(sheet("1.500", "0"))).contains("could be 1.5 or 1500"));
}

#[test]
fn a_fault_in_a_sheet_names_its_row_and_cause() {
    let faults = [
        ("\n\nname,hit_points\n\nzoë,2,5\nold_tom,1", "party:5", "no heading"),
        ("name,hit_points,Hit Points\nzoë,1,2\nold_tom,1", "party:1", "two columns"),
        ("name,hit_points\nzoë,1\nzoë,2\nold_tom,1", "party:3", "twice"),
        ("name,hit_points\nzoë,#REF!\nold_tom,1", "party:2", "spreadsheet's error"),
        ("name,hit_points\nzoë,\"1\nold_tom,2\n", "party:2", "never closed"),
        ("name,hit_ponits\nzoë,1\nold_tom,2\n", "party:1", "did you mean `hit_points`?"),
        ("name,hit_points\nzoë,1\nold_tom,2 +\n", "party:3", "2 +"),
        ("name,hit_points\nzoë,(1)\nold_tom,1", "party:2", "accountant"),
        ("", "test.toml:3", "no table"),
    ];
    for (sheet, place, cause) in faults {
        let message = refusal(load(sheet.as_bytes()));
        assert!(message.contains(place) && message.contains(cause), "{message}");
    }
}

/// A workbook with the given tabs, each a list of cells as `(place, content)`.
pub(crate) fn workbook(tabs: &[(&str, &[(&str, &str)])], method: zip::CompressionMethod) -> Vec<u8> {
    let cell = |&(place, content): &(&str, &str)| match (content.parse::<f64>(), content.strip_prefix('=')) {
        (Ok(_), _) => format!("<row><c r='{place}'><v>{content}</v></c></row>"),
        (_, Some(formula)) => format!("<row><c r='{place}'><f>{formula}</f></c></row>"),
        _ => format!("<row><c r='{place}' t='inlineStr'><is><t>{content}</t></is></c></row>"),
    };
    let relation = |id: &str, kind: &str, target: &str| {
        let schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!("<Relationship Id='{id}' Type='{schema}/{kind}' Target='{target}'/>")
    };
    let (mut parts, mut sheets, mut relations) = (Vec::new(), String::new(), String::new());
    for (id, (name, cells)) in tabs.iter().enumerate() {
        sheets += &format!("<sheet name='{name}' sheetId='{id}' r:id='t{id}'/>");
        relations += &relation(&format!("t{id}"), "worksheet", &format!("worksheets/{id}.xml"));
        let cells: String = cells.iter().map(cell).collect();
        parts.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{cells}</sheetData></worksheet>"),
        ));
    }
    let root = relation("w", "officeDocument", "xl/workbook.xml");
    parts.push(("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")));
    parts.push(("xl/workbook.xml".into(), format!("<workbook><sheets>{sheets}</sheets></workbook>")));
    parts.push(("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{relations}</Relationships>")));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default().compression_method(method))
            .expect("a part");
        archive.write_all(xml.replace('\'', "\"").as_bytes()).expect("it is written");
    }
    archive.finish().expect("a workbook").into_inner()
}

pub(crate) const CELLS: [(&str, &str); 15] = [
    ("A1", "Our party"),
    ("B3", "Name"),
    ("C3", "Hit Points"),
    ("D3", "Encumbrance"),
    ("E3", "Kh"),
    ("F3", "Gear"),
    ("B4", "Zoë "),
    ("C4", "21"),
    ("D4", "0.49999999999999994"),
    ("E4", " 3"),
    ("B6", "Old Tom"),
    ("C6", "9"),
    ("E6", "2"),
    ("F6", "Pack, Charm"),
    ("Z1000000", "a stray remark"),
];

#[test]
fn a_workbook_is_read_from_the_tab_that_has_the_table() {
    let packed = |tabs: &[(&str, &[(&str, &str)])]| workbook(tabs, zip::CompressionMethod::Deflated);
    assert_clean(&packed(&[("Read me", &CELLS[..1]), ("Sheet1", &CELLS)]));
    assert_clean(&packed(&[("Old", &CELLS[..10]), ("Characters", &CELLS)]));
    assert!(refusal(load(packed(&[("Old", &CELLS), ("New", &CELLS)]))).contains("more than one tab"));
    let uncomputed = [&CELLS[..11], &[("C6", "=4+5")]].concat();
    assert!(refusal(load(packed(&[("Sheet1", &uncomputed)]))).contains("party [Sheet1]:6"));
}

#[test]
fn a_workbook_that_is_damaged_or_unpacks_to_too_much_is_refused() {
    let sound = workbook(&[("Sheet1", &CELLS)], zip::CompressionMethod::Deflated);
    assert!(refusal(load(&sound[..sound.len() / 2])).contains("cannot be read as a workbook"));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("0", zip::write::SimpleFileOptions::default()).expect("a part");
    archive.write_all(&[b' '; 1_000_000]).expect("it is written");
    let mut part = zip::ZipArchive::new(archive.finish().expect("an archive")).expect("it is read back");
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for copy in 0..1_000 {
        archive.raw_copy_file_rename(part.by_index(0).expect("the part"), copy.to_string()).expect("a copy");
    }
    assert!(refusal(load(archive.finish().expect("an archive").get_ref())).contains("30 MB once unpacked"));
}
